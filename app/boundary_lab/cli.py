"""The `boundary-lab` command. Each subcommand imports only what it needs."""

import argparse
import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from boundary_lab.errors import Refusal, listed, quoted

if TYPE_CHECKING:
    from boundary_lab.engine.course import Course
    from boundary_lab.engine.pipeline import UserData

REFUSED = 2


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(f"{message}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        options = _parser().parse_args(arguments)
        options.run(options)
    except Refusal as refusal:
        _say(str(refusal))
        return REFUSED
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="boundary-lab", description="Explore k-nearest neighbours and decision trees.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    serve = commands.add_parser("serve", help="serve the pages, and offline files at /export")
    serve.add_argument("--port", type=int, default=os.environ.get("PORT", "5006"), help="default: $PORT, or 5006")
    serve.add_argument("--address", default="127.0.0.1", help="where to listen. Default: this machine only")
    serve.add_argument(
        "--allow-websocket-origin",
        action="append",
        metavar="HOST[:PORT]",
        help="the name under which visitors reach this server. Default: $ALLOWED_ORIGINS, with commas between",
    )
    serve.add_argument("--prefix", default="", help="the path that a proxy serves it under, such as /lab")
    serve.add_argument("--num-procs", type=int, default=1, metavar="N", help="worker processes. 0 is one a core")
    serve.set_defaults(run=_serve)

    site = commands.add_parser("site", help="write the whole lab as a folder for any static host")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    site.add_argument(
        "--link", action="append", default=[], help="a link to compute ahead, such as 'view=knn&data=moons'"
    )
    site.add_argument("--pyodide", type=Path, metavar="FILE", help="a downloaded Pyodide release, in place of npm")
    site.set_defaults(run=_site)

    for command in (serve, site):
        named: dict[str, Any] = {"action": "append", "default": [], "metavar": "[NAME=]FILE"}
        command.add_argument("--table", help="a table or a scene to publish, which links call data=NAME", **named)
        command.add_argument("--tour", help="a tour to publish, which links call tour=NAME", **named)

    export = commands.add_parser("export", help="write a view as one offline HTML file, or all as a site")
    export.add_argument("view", help="a view's name, or all")
    export.add_argument("-o", "--output", type=Path, required=True, help="the file, or for all the folder")
    export.add_argument("--tour", metavar="FILE", help="a guided tour of your own, in TOML")
    export.set_defaults(run=_export)

    report = commands.add_parser("report", help="print a view's numbers as JSON")
    report.add_argument("view", help="a view's name, such as knn, split or tree")
    report.add_argument("--query", action="append", default=[], metavar="V1,V2,…", help="a point to predict")
    report.set_defaults(run=_report)

    for command in (export, report):
        command.add_argument("--data", metavar="NAME|FILE", help="built-in data, a table or a scene")
        command.add_argument("--validation", metavar="FILE", help="a table of validation rows")
        command.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting")
    return parser


def _inputs(options: argparse.Namespace) -> tuple[dict[str, str], "UserData"]:
    from boundary_lab.hosts.arguments import gather
    from boundary_lab.ml.parallel import lend_threads

    lend_threads()
    for setting in options.set:
        if "=" not in setting:
            raise Refusal(f"--set takes NAME=VALUE, and {quoted(setting)} has no = sign.")
    settings = {name.strip(): text for name, text in (setting.split("=", 1) for setting in options.set)}
    if "view" in settings:
        raise Refusal("The view comes straight after the command, and not in --set.")
    return gather(options.view, options.data, options.validation, settings)


def _report(options: argparse.Namespace) -> None:
    from boundary_lab.engine.pipeline import run
    from boundary_lab.engine.report import report_of
    from boundary_lab.settings.text import split_list

    queries = [split_list(" ".join(query.splitlines())) for query in options.query]
    numbers = report_of(run(*_inputs(options)), queries)
    # One entry a line: readable, and far quicker for long lists than json's own indenting.
    lines = []
    for name, value in numbers.items():
        is_table = isinstance(value, list) and value
        text = "[\n  " + ",\n  ".join(map(json.dumps, value)) + "]" if is_table else json.dumps(value)
        lines.append(f"{json.dumps(name)}: {text}")
    print("{" + ",\n ".join(lines) + "}")


def _export(options: argparse.Namespace) -> None:
    from boundary_lab.engine.tours import open_tour
    from boundary_lab.hosts.export import export_page, export_site

    def tell(note: str) -> None:
        _say(f"note: {note}")

    if options.view != "all" and options.output.suffix.lower() not in (".html", ".htm", ""):
        raise Refusal(
            f"export writes .html, and not {options.output.suffix}. For a picture, open that and save it as PNG or SVG."
        )
    fields, user = _inputs(options)
    try:
        tour = options.tour and open_tour(Path(options.tour))
        if options.view == "all":
            pages = {options.output / name: page for name, page in export_site(fields, user, tell, tour)}
        else:
            pages = {options.output: export_page(fields, user, tell, tour)}
        for given in (options.data, options.validation, options.tour):
            if given and Path(given).resolve() in map(Path.resolve, pages):
                raise Refusal(f"The output would overwrite the input {given}.")
        for path, page in pages.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise _cannot_use(error) from None


def _site(options: argparse.Namespace) -> None:
    from boundary_lab.hosts.site.build import write_site
    from boundary_lab.ml.parallel import lend_threads

    lend_threads()
    try:
        size = write_site(options.output, _course(options), options.link, options.pyodide, _say)
    except OSError as error:
        raise _cannot_use(error) from None
    folder = shlex.quote(str(options.output))
    print(f"Wrote {size / 1e6:.0f} MB to {folder}. To try it: python -m http.server -d {folder}")


def _course(options: argparse.Namespace) -> "Course":
    from boundary_lab.engine.course import open_course

    course = open_course(options.table, options.tour)
    for name, table in ((name, given.read()) for name, given in course.tables.items()):
        rows = f"all {len(table):,} rows, even any that a spreadsheet hides"
        _say(f"Every visitor can read data={name}: {rows}, of the columns {listed(table.names, 200)}")
    return course


def _say(words: str) -> None:
    print(f"boundary-lab: {words}", file=sys.stderr)


def _cannot_use(error: OSError) -> Refusal:
    return Refusal(f"Cannot use {error.filename}: {error.strerror}.")


def _serve(options: argparse.Namespace) -> None:
    from boundary_lab.hosts.server.serve import serve

    _course(options)
    origins = options.allow_websocket_origin or os.environ.get("ALLOWED_ORIGINS", "").replace(",", " ").split()
    serve(options.address, options.port, origins, options.prefix, options.num_procs)
