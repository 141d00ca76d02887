// The Share panel: a link, an embed, a QR code, and files to save.

import { button, checkbox, el, hint, linkButton, refill, saveFile } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Fields } from "../picture.ts";
import { fieldsIn, linkTo, queryOf } from "../state/links.ts";
import { withoutBlanks } from "../state/plan.ts";
import { controlField } from "./controls.ts";
import { savePicture } from "./snapshot.ts";

type Links = Record<"query" | "class_link" | "qr", string | null>;

// It lets the frame follow its content. Where a site strips scripts, the height that is given stands.
const FOLLOW_HEIGHT =
  'addEventListener("message",e=>{for(const f of document.querySelectorAll("iframe"))if(f.contentWindow===e.source&&e.data.boundaryLabHeight)f.height=e.data.boundaryLabHeight})';
const TYPES: Fields = { page: "text/html", csv: "text/csv" };

/** Its text is filled in later, so that the button under the pointer is never replaced. */
function copyable(heading: string, label: string) {
  const text = el("pre", { tabindex: 0, "data-shares": label });
  const copy = el("button", { type: "button", "data-copy": true, "aria-label": `Copy the ${label}` }, "Copy");
  const element = el("div", { hidden: true }, el("h2", {}, heading), el("div", { class: "copyable" }, copy, text));
  const set = (content: string | null) => {
    if (content !== text.textContent) copy.textContent = "Copy";
    text.textContent = content;
    element.hidden = !content;
  };
  return { element, set };
}

export class Share {
  readonly opener = button("Share", () => this.open(), { id: "open-share" });
  private readonly lab: Explorer;
  private readonly embedded = new Set<string>();
  private readonly link = copyable("Link", "link");
  private readonly classLink = copyable("Link for a whole class: it opens the offline page", "class link");
  private readonly embed = copyable("Embed in a course page", "embed code");
  private readonly offlineEmbed = copyable("Embed the offline page, saved beside your own", "offline embed code");
  private readonly remarks = el("div");
  private readonly room = el("div");
  private links: Links = { query: null, class_link: null, qr: null };

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  private open(): void {
    const { lab } = this;
    lab.inTurn(async () => {
      await this.refresh();
      if (lab.store.waiting.length) return this.open(); // the reader went on while it was on its way
      const { controls = [], link } = lab.store.screen;
      const offers = controls
        .filter(({ group }) => group !== "Page")
        .map(({ name, label }) =>
          checkbox(label, this.embedded.has(name), (on) => {
            this.embedded[on ? "add" : "delete"](name);
            this.showLinks();
          }),
        );
      const isOwn = link.table || link.data in lab.store.saved.tables;
      const files = [
        button("Offline page", () => this.download("page")),
        button("PNG", () => savePicture(lab, "png")),
        button("SVG", () => savePicture(lab, "svg")),
        button("Data as CSV", () => this.download("csv")),
        button("Scene", () => this.download("scene")),
        isOwn &&
          button("Scene with all columns", () => this.download("whole scene"), {
            title: "For yourself: it holds the whole table",
          }),
      ];
      const naming = controls
        .filter(({ group }) => group === "Page")
        .map((control) => controlField(lab, control, () => lab.inTurn(() => this.refresh())));
      const left = [
        [this.link.element, this.remarks, this.classLink.element, this.embed.element],
        this.links.query && [el("h2", {}, "Controls that the embed shows"), el("div", { class: "buttons" }, offers)],
        [el("h2", {}, "Save"), el("div", { class: "buttons" }, files), this.offlineEmbed.element],
      ];
      const right = [this.room, el("h2", {}, "Your wording and look"), naming];
      lab.dialog.open("Share", el("div", { class: "share" }, el("div", {}, left), el("div", {}, right)));
    });
  }

  private async refresh(): Promise<void> {
    const { host, store } = this.lab;
    // A slider may move while the reply is on its way.
    for (let asked = ""; host.site && asked !== queryOf(store.link); ) {
      asked = queryOf(store.link);
      this.links = await this.ask<Links>({ ask: "share", ...host.site });
    }
    this.showLinks();
  }

  private ask<T>(request: { ask: string; kind?: string }): Promise<T> {
    const { store, line } = this.lab;
    return line.request<T>(() => ({
      ...request,
      state: store.saved.state,
      done: [...store.saved.done, { set: store.positions }],
    }));
  }

  private download(kind: string): void {
    this.lab.inTurn(async () => {
      const { name, text } = await this.ask<Fields>({ ask: "download", kind });
      saveFile(name, new Blob([text], { type: TYPES[kind] ?? "application/json" }));
    });
  }

  private showLinks(): void {
    const [{ host, store }, { query, class_link, qr }] = [this.lab, this.links];
    const { facts, screen, saved } = store;
    const snippet = (src: string) => {
      const frame = el("iframe", {
        src,
        title: this.lab.title,
        width: "100%",
        height: 720,
        style: "border:0",
        allow: "fullscreen",
        loading: "lazy",
      });
      return `${frame.outerHTML}<script>${FOLLOW_HEIGHT}</script>`;
    };
    this.offlineEmbed.set(snippet(`boundary-lab-${screen.view}.html?embed=1`));
    if (!host.site || !facts) return;
    const fields = fieldsIn({ search: query ?? "", hash: "" });
    const address = (shown: Fields) => host.site?.page + (linkTo(shown, facts) ?? `#${queryOf(shown)}`);
    this.link.set(query && address(fields));
    this.classLink.set(class_link);
    this.embed.set(
      query &&
        snippet(address(withoutBlanks({ ...fields, lecture: "", embed: "1", controls: [...this.embedded].join() }))),
    );
    const tooLarge =
      "This data is too large for a link. Save an offline page for students, or a scene to open again yourself.";
    const isLocal = ["localhost", "127.0.0.1"].includes(new URL(host.site.page).hostname);
    refill(this.remarks, [
      !query && el("p", { class: "message" }, tooLarge),
      query &&
        screen.link.data in saved.tables &&
        hint("These links hold your table's label and features, and none of its other columns."),
      query && isLocal && hint("Links to localhost open on this computer only. The offline page opens anywhere."),
    ]);
    const code: HTMLElement = linkButton(el("img", { src: qr, alt: "QR code of the link. Press to enlarge it" }), () =>
      code.classList.toggle("enlarged"),
    );
    const noCode =
      "This link carries too much data for a QR code. Put the offline page on your course site, and show that address.";
    refill(this.room, query && [el("h2", {}, "For the room"), qr ? code : hint(noCode)]);
  }
}
