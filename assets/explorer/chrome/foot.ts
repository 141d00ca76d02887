// Under the stage: the legend, the details that fold out, and the notes.

import { el, linkButton, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import { openNumbers } from "./dialog.ts";

export class Foot {
  readonly legend = el("div", { id: "legend" });
  readonly notes = el("p", { id: "notes" });
  private readonly details = el("div", { id: "details" });
  readonly element = el("div", { id: "foot" }, this.legend, this.details, this.notes);
  private readonly lab: Explorer;
  private open = "";

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  show(): void {
    const { lab, notes } = this;
    const { picture, reading_notes = [], credit, ...screen } = lab.store.screen;
    lab.readouts.set(this.legend, picture.legend);
    const forAuthor =
      reading_notes.length > 0 && el("span", { class: "for-the-author" }, `${reading_notes.join(" ")} `);
    refill(notes, [forAuthor, [...screen.notes, picture.conventions, credit].filter(Boolean).join(" ")]);
    const details = picture.details.map(({ title, body }) => {
      const isOpen = title === this.open;
      const toggle = () => {
        this.open = isOpen ? "" : title;
        this.show();
        lab.showFrame();
      };
      const panel =
        isOpen &&
        lab.readouts.set(el("div", { class: "detail", tabindex: 0, role: "region", "aria-label": title }), body);
      return [linkButton(title, toggle, { "aria-expanded": String(isOpen) }), panel];
    });
    refill(this.details, [details, lab.stage.plots.length > 0 && linkButton("Numbers", () => openNumbers(lab))]);
  }

  layOut(): void {
    this.notes.tabIndex = this.notes.scrollHeight > this.notes.clientHeight ? 0 : -1;
  }
}
