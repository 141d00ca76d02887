// One plot in the page: Bokeh's still axes, and over them a canvas for all that moves.

const WORTH_CACHING = 150; // rows in a layer that no slider moves

class PlotBlock {
  constructor(axesJson) {
    this.title = el("h2");
    this.caption = el("figcaption", { "aria-live": "polite" });
    this.description = el("p", { class: "unseen", id: `description-${PlotBlock.made++}` });
    this.canvas = el("canvas", { "aria-labelledby": this.description.id });
    const under = el("div", { "aria-hidden": "true", inert: true });
    this.holder = el("div", { class: "frame" }, under, this.canvas);
    this.scroller = el("div", { class: "scroller" }, this.holder);
    this.element = el(
      "figure",
      { class: "plot" },
      this.title,
      this.scroller,
      el("p", { class: "scroll-hint", "aria-hidden": "true" }, "← scroll sideways →"),
      this.description,
      this.caption,
    );
    this.axes = axesJson && new Axes(under, axesJson);
    this.watcher = new ResizeObserver(() => this.layOut());
    this.watcher.observe(this.holder);
    listenForPointing(this);
  }

  static made = 0;

  set(plot) {
    this.plot = plot;
    this.follows = [...new Set(plot.layers.flatMap(dialsOf))];
    this.hotspots = plot.layers.filter((layer) => layer.type === "Hotspots");
    this.element.style.setProperty("--stacked-height", `${plot.stacked_height}px`);
    this.element.style.removeProperty("--least-width");
    this.canvas.classList.toggle("scrubs", Boolean(plot.scrub));
    const interactive = Boolean(plot.pins || plot.handles || this.hotspots.length);
    this.canvas.setAttribute("role", interactive ? "application" : "img");
    if (interactive) this.canvas.tabIndex = 0;
    else this.canvas.removeAttribute("tabindex");
    setReadout(this.title, plot.title);
    setReadout(this.description, plot.description);
    setReadout(this.caption, plot.caption, { steady: true });
    this.laidOut = this.painted = null;
  }

  layOut() {
    const [width, height] = [this.holder.clientWidth, this.holder.clientHeight];
    const key = [width, height, devicePixelRatio, palette.version].join();
    if (key === this.laidOut || !width || !height) return;
    this.laidOut = key;
    this.element.classList.toggle("wide", width > this.scroller.clientWidth + 1);
    this.scroller.scrollLeft = width * this.firstHotspot() - this.scroller.clientWidth / 2;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` }); // whole pixels stay sharp
    this.fitInto(width, height, marginsFor(this.plot), true);
  }

  /** Where a tree's root is, across the plot. */
  firstHotspot() {
    const [layer] = this.hotspots;
    const [row] = layer ? rowsShowing(layer.during, layer.frames.length) : [];
    return row === undefined ? 0.5 : (layer.x0[row] + layer.x1[row]) / 2;
  }

  async fitInto(width, height, margins, mayRetry) {
    const room = [width - margins.left - margins.right, height - margins.top - margins.bottom].map((side) =>
      Math.max(side, 10),
    );
    const aspect = this.plot.aspect ?? room[0] / room[1];
    const [across, up] = [Math.min(room[0], room[1] * aspect), Math.min(room[1], room[0] / aspect)];
    const wanted = frameAt(
      ...[margins.left + (room[0] - across) / 2, margins.top + (room[1] - up) / 2, across, up].map(Math.round),
    );
    this.setFrame(wanted);
    if (!this.axes) return;
    this.holder.ariaBusy = "true";
    const got = await this.axes.show(this.plot, wanted, width, height);
    if (!got) return; // a later layout has taken over
    this.holder.ariaBusy = "false";
    if (Math.abs(got.width - wanted.width) < 1 && Math.abs(got.height - wanted.height) < 1) return;
    if (!mayRetry) return this.setFrame(got);
    const wider = (side, extra) => margins[side] + Math.max(0, extra);
    const [right, bottom] = [wanted.left + wanted.width - got.left - got.width, wanted.height - got.height];
    const left = got.left > wanted.left ? got.left : margins.left;
    this.fitInto(
      width,
      height,
      { ...margins, left, right: wider("right", right), bottom: wider("bottom", bottom) },
      false,
    );
  }

  setFrame(frame) {
    this.frame = frame;
    this.canvas.dataset.frame = [frame.left, frame.top, frame.width, frame.height].join(" ");
    this.stills = new Map();
    this.paint(true);
  }

  paint(evenIfSame = false) {
    if (this.plot.least_width) this.element.style.setProperty("--least-width", `${htmlOf(this.plot.least_width)}px`);
    const key = this.follows.map(frameOf).join();
    if (!this.laidOut || (key === this.painted && !evenIfSame)) return;
    this.painted = key;
    const pen = this.penOn(this.canvas);
    paintLayers(pen, [...this.plot.layers, ...cursorLayers(this)], this.frame, (layer) => this.paintStill(pen, layer));
  }

  penOn(canvas) {
    const context = canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
    return new CanvasPen(context);
  }

  /** A big layer that only toggles can change is painted once, and copied after that. */
  paintStill(pen, layer) {
    if (!(layer.x?.length > WORTH_CACHING) || dialsOf(layer).some((name) => dials.get(name)?.moves)) return false;
    if (!rowsShowing(layer.during, 1).length) return true;
    if (!this.stills.has(layer)) {
      const still = el("canvas", { width: this.canvas.width, height: this.canvas.height });
      PAINTERS[layer.type](this.penOn(still), layer, this.frame);
      this.stills.set(layer, still);
    }
    const [width, height] = [this.canvas.width, this.canvas.height].map((side) => side / devicePixelRatio);
    pen.image(this.stills.get(layer), { left: 0, top: 0, width, height });
    return true;
  }

  remove() {
    this.watcher.disconnect();
    this.axes?.remove();
    this.element.remove();
  }
}
