// Sliders are native range inputs. Moving one paints at once, inside the same event.

const sliderRows = new Map(); // name -> SliderRow
const SWEEP_MILLISECONDS = 7000;

class SliderRow {
  constructor(name) {
    this.name = name;
    this.output = el("output", { "aria-live": "polite" });
    this.input = el("input", { type: "range", role: "slider", "aria-label": name, min: 0, "aria-valuemin": 0 });
    this.input.addEventListener("input", () => {
      this.pause();
      moveSlider(name, this.stops[this.input.valueAsNumber]);
    });
    this.playButton = button("", () => this.playOrPause(), {
      class: "play",
      "aria-label": `Sweep ${name}`,
      "aria-pressed": "false",
    });
    this.hint = el("small");
    const nudge = (by) => () => moveSlider(name, frameOf(name) + by);
    this.nudges = el(
      "span",
      { class: "segments" },
      button("Back", nudge(-1), { title: "Take back one cut" }),
      button("Next", nudge(1), { title: "Add one cut" }),
    );
    this.element = el("div", { class: "slider" }, this.playButton, this.output, this.input, this.hint, this.nudges);
  }

  set(slider) {
    this.slider = slider;
    this.stops = slider.stops ?? slider.texts.map((_, frame) => frame);
    this.input.max = this.stops.length - 1;
    this.input.setAttribute("aria-valuemax", this.input.max);
    Object.assign(this.hint, { textContent: slider.hint, hidden: !slider.hint });
    this.playButton.hidden = !slider.sweeps || slider.texts.length < 2;
    this.nudges.hidden = !slider.stops;
    // Wide enough for every frame's text, so that the track stays put under the pointer.
    const style = { size: 1, bold: true };
    const widest = Math.max(...slider.texts.map((text) => widthOf(text.replace(/\d/g, "0"), style)));
    this.output.style.width = `${(widest * 1.06 + 0.2).toFixed(2)}em`;
    this.pause();
    this.show();
  }

  get position() {
    return this.stops.findIndex((stop) => stop >= frameOf(this.name));
  }

  show() {
    const text = this.slider.texts[frameOf(this.name)];
    this.input.value = this.position;
    this.input.setAttribute("aria-valuenow", this.position);
    this.input.setAttribute("aria-valuetext", text);
    this.output.textContent = text;
  }

  step(by) {
    const frame = frameOf(this.name);
    const next = by > 0 ? this.stops.find((stop) => stop > frame) : this.stops.findLast((stop) => stop < frame);
    if (next !== undefined) moveSlider(this.name, next);
    return next !== undefined;
  }

  playOrPause() {
    if (this.timer || this.playButton.hidden) return this.pause();
    if (this.position === this.stops.length - 1) moveSlider(this.name, this.stops[0]);
    const shortest = matchMedia("(prefers-reduced-motion: reduce)").matches ? 900 : 40;
    this.timer = setInterval(
      () => this.step(1) || this.pause(),
      Math.max(shortest, Math.min(900, SWEEP_MILLISECONDS / this.stops.length)),
    );
    this.playButton.setAttribute("aria-pressed", "true");
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.playButton.setAttribute("aria-pressed", "false");
  }
}

function showSliders(sliders) {
  if (sliders.map(({ name }) => name).join() !== [...sliderRows.keys()].join()) {
    sliderRows.forEach((row) => row.pause());
    sliderRows.clear();
    for (const { name } of sliders) sliderRows.set(name, new SliderRow(name));
    byId("sliders").replaceChildren(...[...sliderRows.values()].map((row) => row.element));
  }
  for (const slider of sliders) sliderRows.get(slider.name).set(slider);
}

const mainSlider = () => sliderRows.values().next().value;

function moveSlider(name, frame) {
  const [dial, row] = [dials.get(name), sliderRows.get(name)];
  if (frame < 0 || frame >= dial.count || frame === dial.frame) return;
  dial.frame = frame;
  row.show();
  showFrame();
  remember((page.moved[name] = settingsAt(row.slider, frame)));
}

const settingsAt = (slider, frame) =>
  Object.fromEntries(Object.entries(slider.settings).map(([name, values]) => [name, values[frame]]));
