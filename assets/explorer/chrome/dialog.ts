// The one dialog, and the small things that open in it.

import { button, type Child, el, randomName, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";

export class Dialog {
  private readonly titleId = randomName();
  readonly element = el("dialog", { id: "dialog", "aria-labelledby": this.titleId });

  constructor() {
    const { element } = this;
    element.addEventListener("mousedown", ({ target, detail, clientX: x, clientY: y }) => {
      const box = element.getBoundingClientRect();
      if (target === element && detail < 2 && (x < box.left || x > box.right || y < box.top || y > box.bottom))
        element.close();
    });
  }

  open(title: string, content: Child, { isSlim = false } = {}): void {
    const heading = el(
      "div",
      { class: "dialog-heading" },
      el("h2", { id: this.titleId }, title),
      button("Close", () => this.element.close()),
    );
    this.element.classList.toggle("slim", isSlim);
    refill(this.element, [heading, content]);
    if (!this.element.open) this.element.showModal();
  }
}

export function openNumbers({ store, dials, dialog, stage }: Explorer): void {
  const hidden = store.screen.picture.toggles.find(
    ({ name, key }) => key && name !== "regions" && !dials.frameOf(name),
  );
  if (hidden) {
    const why = `They would give away what “${hidden.label}” hides. Press ${hidden.key.toUpperCase()} to reveal it.`;
    dialog.open("The numbers are hidden too", el("p", {}, why), { isSlim: true });
    return;
  }
  const tables = stage.plots.map(({ plot: { numbers }, description }) => {
    const head = el(
      "tr",
      {},
      numbers.map(([heading]) => el("th", { scope: "col" }, heading)),
    );
    const rows = numbers[0]?.[1].map((_, row) =>
      el(
        "tr",
        {},
        numbers.map(([, cells]) => el("td", {}, cells[row])),
      ),
    );
    return el(
      "div",
      { tabindex: 0 },
      el("table", {}, el("caption", {}, description.textContent.split(". ")[0]), head, rows),
    );
  });
  dialog.open("The numbers behind each plot", el("div", { class: "numbers" }, tables));
}
