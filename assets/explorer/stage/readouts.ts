// Real text in the page that follows the dials.

import { el, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Text } from "../picture.ts";

export class Readouts {
  private readonly lab: Explorer;
  private readonly all = new Map<HTMLElement, { text: Text; html?: string }>();
  // Text that wraps in some frames and not in others would make the plots jump, so it only ever grows.
  private readonly steadyHeights = new ResizeObserver((entries) => {
    requestAnimationFrame(() => {
      for (const { target } of entries)
        (target as HTMLElement).style.minHeight = `${target.getBoundingClientRect().height}px`;
    });
  });

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  set(element: HTMLElement, text: Text, { steady = false } = {}): HTMLElement {
    this.all.set(element, { text, html: this.all.get(element)?.html });
    if (steady) this.steadyHeights.observe(element);
    return element;
  }

  releaseHeights(): void {
    for (const element of this.all.keys()) element.style.minHeight = "";
  }

  update(): void {
    for (const [element, readout] of this.all) {
      if (!this.lab.root.contains(element)) {
        this.all.delete(element);
        this.steadyHeights.unobserve(element);
        continue;
      }
      const html = this.lab.dials.htmlOf(readout.text);
      if (html === readout.html) continue;
      readout.html = html;
      refill(element, html, { isHtml: true });
      if (!this.lab.host.site) this.removeDeadControls(element);
    }
  }

  /** An offline file has no Python, and a component has no other view. */
  private removeDeadControls(element: HTMLElement): void {
    const doubtful = `[data-set], a[href^='?']${this.lab.isLive ? "" : ", [data-needs-python]"}`;
    for (const control of element.querySelectorAll<HTMLElement>(doubtful)) {
      if (control.dataset.set && this.lab.store.can(JSON.parse(control.dataset.set))) continue;
      if (control.closest("li, td")) control.replaceWith(el("span", {}, control.textContent));
      else control.remove();
    }
  }
}
