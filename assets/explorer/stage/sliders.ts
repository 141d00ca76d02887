// Sliders are native range inputs. Moving one paints at once, inside the same event.

import { button, el } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import { clamp } from "../paint/frame.ts";
import type { Slider } from "../picture.ts";

const SWEEP_MILLISECONDS = 7000;

class SliderRow {
  readonly element: HTMLElement;
  private readonly lab: Explorer;
  private readonly output = el("output", { "aria-live": "polite" });
  private readonly hint = el("small");
  private readonly input: HTMLInputElement;
  private readonly play: HTMLElement;
  private readonly nudges: HTMLElement;
  private slider: Slider;
  private stops: number[] = [];
  private timer = 0;

  constructor(lab: Explorer, slider: Slider) {
    const { name } = slider;
    const nudge = (label: string, by: number, title: string) =>
      button(label, () => lab.store.slide(name, this.frame + by), { title });
    this.lab = lab;
    this.slider = slider;
    this.input = el("input", { type: "range", role: "slider", "aria-label": name, min: 0, "aria-valuemin": 0 });
    this.input.addEventListener("input", () => {
      this.pause();
      lab.store.slide(name, this.stops[this.input.valueAsNumber]);
    });
    this.play = button("", () => this.playOrPause(), {
      class: "play",
      "aria-label": `Sweep ${name}`,
      "aria-pressed": "false",
    });
    this.nudges = el(
      "span",
      { class: "segments" },
      nudge("Back", -1, "Take back one cut"),
      nudge("Next", 1, "Add one cut"),
    );
    this.element = el("div", { class: "slider" }, this.play, this.output, this.input, this.hint, this.nudges);
  }

  private get frame(): number {
    return this.lab.dials.frameOf(this.slider.name);
  }

  private get position(): number {
    return this.stops.findIndex((stop) => stop >= this.frame);
  }

  set(slider: Slider): void {
    this.slider = slider;
    this.stops = slider.stops ?? [...slider.texts.keys()];
    this.input.max = this.input.ariaValueMax = String(this.stops.length - 1);
    Object.assign(this.hint, { textContent: slider.hint, hidden: !slider.hint });
    this.play.hidden = !slider.sweeps || slider.texts.length < 2;
    this.nudges.hidden = !slider.stops;
    // Wide enough for every frame's text, so that the track stays put under the pointer.
    const widths = slider.texts.map((text) =>
      this.lab.palette.widthOf(text.replace(/\d/g, "0"), { size: 1, bold: true }),
    );
    this.output.style.width = `${(Math.max(...widths) * 1.06 + 0.2).toFixed(2)}em`;
    this.pause();
  }

  show(): void {
    const [text, position] = [this.slider.texts[this.frame], String(this.position)];
    if (text === this.output.textContent && position === this.input.ariaValueNow && position === this.input.value)
      return;
    this.input.value = this.input.ariaValueNow = position;
    this.input.ariaValueText = this.output.textContent = text;
  }

  step(by: number): boolean {
    const next =
      by > 0 ? this.stops.find((stop) => stop > this.frame) : this.stops.findLast((stop) => stop < this.frame);
    if (next !== undefined) this.lab.store.slide(this.slider.name, next);
    return next !== undefined;
  }

  playOrPause(): void {
    if (this.timer || this.play.hidden) return void this.pause();
    if (this.position === this.stops.length - 1) this.lab.store.slide(this.slider.name, this.stops[0]);
    const shortest = matchMedia("(prefers-reduced-motion: reduce)").matches ? 900 : 40;
    this.timer = setInterval(
      () => this.step(1) || this.pause(),
      clamp(SWEEP_MILLISECONDS / this.stops.length, shortest, 900),
    );
    this.play.ariaPressed = "true";
  }

  pause(): void {
    clearInterval(this.timer);
    this.timer = 0;
    this.play.ariaPressed = "false";
  }
}

export class Sliders {
  readonly element = el("div", { id: "sliders" });
  rows: SliderRow[] = [];
  private names = "";
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  set(sliders: Slider[]): void {
    const names = sliders.map(({ name }) => name).join();
    if (names !== this.names) {
      this.pause();
      this.names = names;
      this.rows = sliders.map((slider) => new SliderRow(this.lab, slider));
      this.element.replaceChildren(...this.rows.map((row) => row.element));
    }
    for (const [place, slider] of sliders.entries()) this.rows[place].set(slider);
  }

  pause(): void {
    for (const row of this.rows) row.pause();
  }
}
