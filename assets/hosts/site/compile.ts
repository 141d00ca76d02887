// Run by Node while a site is built, in a folder that hosts/site/archives.py has filled.

import { LIBRARY, startPyodide } from "./pyodide.ts";

const pyodide = await startPyodide(new URL("pyodide.mjs", import.meta.url).href, { indexURL: "./" });
pyodide.mountNodeFS(LIBRARY, "library");
pyodide.runPython(`
from pathlib import Path
from boundary_lab.hosts.site.bytecode import write_bytecode
write_bytecode(Path("${LIBRARY}"), Path("${LIBRARY}/compiled.zip"))`);
