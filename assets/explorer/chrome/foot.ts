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
    const { lab } = this;
    const details = lab.store.screen.picture.details.map(({ title }) => {
      const isOpen = title === this.open;
      const toggle = () => {
        this.open = isOpen ? "" : title;
        this.show();
        lab.showFrame();
      };
      const panel = isOpen && el("div", { class: "detail", tabindex: 0, role: "region", "aria-label": title });
      return [linkButton(title, toggle, { "aria-expanded": String(isOpen) }), panel];
    });
    const undo = lab.dragging.offersUndo &&
      !lab.drawing.isOn && [
        linkButton("Undo", () => lab.store.ask({ edit: "undo" })),
        lab.store.screen.link.edits && linkButton("Put the points back", () => lab.store.ask({ edit: "reset" })),
      ];
    refill(this.details, [undo, details, lab.stage.plots.length > 0 && linkButton("Numbers", () => openNumbers(lab))]);
    this.showTexts();
  }

  /** It replaces no button, since one may be under the pointer. */
  showTexts(): void {
    const { readouts, store } = this.lab;
    const { picture, reading_notes = [], credit, notes } = store.screen;
    const panel = this.details.querySelector<HTMLElement>(".detail");
    readouts.set(this.legend, picture.legend, { steady: true });
    if (panel) readouts.set(panel, picture.details.find(({ title }) => title === this.open)?.body ?? "");
    const forAuthor =
      reading_notes.length > 0 && el("span", { class: "for-the-author" }, `${reading_notes.join(" ")} `);
    refill(this.notes, [forAuthor, [...notes, picture.conventions, credit].filter(Boolean).join(" ")]);
  }

  layOut(): void {
    this.notes.tabIndex = this.notes.scrollHeight > this.notes.clientHeight ? 0 : -1;
  }
}
