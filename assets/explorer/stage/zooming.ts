// Hands the wheel, a pinch, a drag and keys to Bokeh's tools. The plain wheel and one finger are left to the page.

import { button, el } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import { clamp, zoomOf, zoomText } from "../paint/frame.ts";
import type { PlotBlock } from "./plot.ts";

const STEP = 1.6;
const MOST_OFFLINE = 4; // nothing can be recomputed there, and any closer the cells would show

export class Zooming {
  readonly buttons: HTMLElement;
  private readonly lab: Explorer;
  private readonly block: PlotBlock;
  private fingers: number[] = []; // the point between two, and how far apart they are

  constructor(lab: Explorer, block: PlotBlock) {
    this.lab = lab;
    this.block = block;
    const named = (label: string, title: string, act: () => void) => button(label, act, { "aria-label": title, title });
    const inward = named("+", "Zoom in", () => this.press("+"));
    inward.title = "Zoom in. Ctrl and the wheel, or a pinch, zoom too";
    this.buttons = el(
      "span",
      { class: "zoom segments" },
      named("", "Reset the zoom", () => this.press("0")),
      named("−", "Zoom out", () => this.press("-")),
      inward,
    );
    block.canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    for (const name of ["touchstart", "touchmove", "touchend"] as const) {
      block.canvas.addEventListener(name, (event) => this.onTouch(event), { passive: false });
    }
  }

  get isOffered(): boolean {
    const [u0, u1] = this.block.plot.covered;
    return this.block.plot.zooms !== "" && (this.lab.isLive || u1 - u0 === 1);
  }

  get isZoomed(): boolean {
    return this.isOffered && this.lab.store.zoom !== "";
  }

  /** Plots that zoom together share one set of buttons. */
  show(): void {
    const { left, top, width } = this.block.frame;
    const [{ stage, store }, { isOffered, isZoomed }] = [this.lab, this];
    const isFirst = stage.plots.find((block) => block.plot.zooms) === this.block;
    this.buttons.hidden = !isFirst || !(isOffered || store.zoom);
    this.buttons.classList.toggle("zoomed", store.zoom !== "");
    Object.assign(this.buttons.style, { left: `${left + width}px`, top: `${top}px` });
    const [reset, outward, inward] = this.buttons.querySelectorAll("button");
    reset.textContent = `${Number(zoomOf(store.zoom)[0].toPrecision(2))}× ${isOffered ? "· Reset" : "zoom"}`;
    reset.ariaDisabled = outward.ariaDisabled = String(!isZoomed);
    outward.hidden = inward.hidden = !isOffered;
  }

  /** Returns whether the key is one of its own. */
  press(key: string): boolean {
    if (!this.isOffered || !["+", "=", "-", "0"].includes(key)) return false;
    if (key === "0") this.lab.store.zoomTo("");
    else this.move(this.focus(), key === "-" ? 1 / STEP : STEP);
    return true;
  }

  pan(dx: number, dy: number): void {
    this.move(this.focus(), 1, [dx, dy]);
  }

  /** The keyboard's crosshair, or else the middle. */
  private focus(): number[] {
    const [{ frame }, { hover, byKeyboard }] = [this.block, this.lab.pointing];
    if (byKeyboard && hover?.block === this.block) return [frame.x(hover.u), frame.y(hover.v)];
    return [frame.left + frame.width / 2, frame.top + frame.height / 2];
  }

  private move([x, y]: number[], closer: number, shift?: [number, number]): void {
    const [{ store }, { plot, frame, axes }] = [this.lab, this.block];
    const [most, [factor, , v]] = [store.facts?.most_zoom ?? MOST_OFFLINE, zoomOf(store.zoom)];
    const at = [
      clamp(x, frame.left + 1, frame.left + frame.width - 1),
      clamp(y, frame.top + 1, frame.top + frame.height - 1),
    ];
    const zoom = axes.move(plot, frame.window, at, clamp(closer, 1 / factor, most / factor), shift);
    if (!zoom) return;
    store.zoomTo(zoomText([zoom[0], zoom[1], plot.zooms === "xy" ? zoom[2] : v], most));
    this.block.layOut(true);
  }

  /** A touchpad's pinch comes as the wheel with Ctrl. */
  private onWheel(event: WheelEvent): void {
    if (!this.isOffered || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    this.move(
      [event.offsetX, event.offsetY],
      Math.exp(-clamp(event.deltaY * (event.deltaMode ? 30 : 1), -25, 25) / 100),
    );
  }

  private onTouch(event: TouchEvent): void {
    const [before, [a, b]] = [this.fingers, event.targetTouches];
    this.fingers = [];
    if (!this.isOffered || event.targetTouches.length !== 2) return;
    if (event.cancelable) event.preventDefault();
    this.lab.pointing.letGo();
    const { left, top } = this.block.canvas.getBoundingClientRect();
    const [x, y] = [(a.clientX + b.clientX) / 2 - left, (a.clientY + b.clientY) / 2 - top];
    this.fingers = [x, y, Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1];
    if (before.length) this.move([x, y], this.fingers[2] / before[2], [x - before[0], y - before[1]]);
  }
}
