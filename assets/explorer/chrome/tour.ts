// A tour's bar. The tour lies over the page, so a step can be explored without ending it.

import { button, el, linkButton, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Fields } from "../picture.ts";
import type { Screen } from "../protocol.ts";
import { LOOK, settingsAt } from "../state/plan.ts";

const ONLY_LOOKING = ["point", "node", "zoom"];

/** Whether the picture is no longer the one that a step's text speaks of. */
export function hasStrayed(step: Screen, link: Fields): boolean {
  const own: Fields = Object.assign(
    {},
    step.link,
    ...step.picture.sliders.map((slider) => settingsAt(slider, slider.frame)),
  );
  const matters = (name: string) => !LOOK.includes(name) && (own[name] || !ONLY_LOOKING.includes(name));
  return Object.keys({ ...own, ...link }).some((name) => matters(name) && (own[name] ?? "") !== (link[name] ?? ""));
}

export class TourBar {
  readonly element = el("section", { id: "tour", "aria-label": "Tour", hidden: true });
  readonly starter: HTMLElement;
  private readonly lab: Explorer;
  private shown = "";

  constructor(lab: Explorer) {
    this.lab = lab;
    this.starter = button("Tour", () => lab.store.change({ tour: lab.store.screen.view }), {
      id: "start-tour",
      hidden: true,
    });
  }

  go(by: number): void {
    const { number, of } = this.lab.store.step?.step ?? { number: 0, of: 0 };
    if (number + by >= 1 && number + by <= of) this.lab.store.change({ step: String(number + by) });
  }

  show(): void {
    const { store, host, isLive } = this.lab;
    const step = store.step?.step;
    const isExplored = Boolean(store.step && hasStrayed(store.step, store.link));
    const key = JSON.stringify([step, isExplored, store.screen.has_tour]);
    if (key === this.shown) return;
    this.shown = key;
    this.starter.hidden = !host.site || !store.screen.has_tour || Boolean(step);
    this.element.hidden = !step;
    this.element.classList.toggle("explored", isExplored);
    if (!step) return void this.element.replaceChildren();
    // The label takes the room of the count, so that the plots do not move under a slider that is being dragged.
    const where = el(
      "span",
      { class: "where" },
      el("b", {}, `${step.number} of ${step.of}`),
      linkButton("Back to this step", () => this.go(0)),
    );
    refill(this.element, [
      where,
      el("p", { "aria-live": "polite" }, step.text),
      button("Previous", () => this.go(-1), { disabled: step.number === 1 }),
      button("Next step", () => this.go(1), { class: "primary", disabled: step.number === step.of }),
      isLive && linkButton("Leave", () => store.change({ tour: "" })),
    ]);
  }
}
