// One plot in the page: Bokeh's axes, and over them a canvas for all that moves.

import { dialsOf } from "../dials.ts";
import { el, randomName } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import { type Box, type Frame, frameAt, sameValues, windowOf, zoomOf } from "../paint/frame.ts";
import { paintLabels } from "../paint/labels.ts";
import { type Easel, paintShapes } from "../paint/painter.ts";
import { CanvasPen, type Pen } from "../paint/pens.ts";
import { RasterImage } from "../paint/raster.ts";
import type { Hotspots, Layer, Plot } from "../picture.ts";
import { Axes, marginsFor } from "./axes.ts";
import { Zooming } from "./zooming.ts";

const WORTH_CACHING = 150; // rows in a layer that no slider moves

export class PlotBlock {
  readonly element: HTMLElement;
  readonly description = el("p", { class: "unseen", id: randomName() });
  readonly canvas = el("canvas", { "aria-labelledby": this.description.id });
  readonly holder = el("div", { class: "frame" });
  readonly axes: Axes;
  readonly zooming: Zooming;
  plot: Plot;
  frame: Frame = frameAt({ left: 0, top: 0, width: 1, height: 1 });
  hotspots: Hotspots[] = [];
  /** While a point is dragged: the plot whose axes stay on screen, so that the plane holds still under the pointer. */
  steady: Plot | null = null;
  /** Resolves once the axes match the canvas. */
  settled = Promise.resolve();
  private readonly lab: Explorer;
  private readonly title = el("h2");
  private readonly caption = el("figcaption", { "aria-live": "polite" });
  private readonly scroller = el("div", { class: "scroller" }, this.holder);
  private readonly watcher = new ResizeObserver(() => this.layOut());
  private readonly rasters = new Map<Layer, RasterImage>();
  private readonly stills = new Map<Layer, HTMLCanvasElement>();
  private follows: string[] = [];
  private laidOut = "";
  private painted: string | null = null;

  constructor(lab: Explorer, plot: Plot) {
    const under = el("div", { "aria-hidden": "true", inert: true });
    const hint = el("p", { class: "scroll-hint", "aria-hidden": "true" }, "← scroll sideways →");
    this.lab = lab;
    this.plot = plot;
    this.axes = new Axes(under, plot, lab.palette);
    this.zooming = new Zooming(lab, this);
    this.holder.append(under, this.canvas, this.zooming.buttons);
    this.element = el("figure", { class: "plot" }, this.title, this.scroller, hint, this.description, this.caption);
    this.watcher.observe(this.holder);
    lab.pointing.listenTo(this);
  }

  set(plot: Plot): void {
    this.plot = plot;
    this.follows = [...new Set(plot.layers.flatMap(dialsOf))];
    this.hotspots = plot.layers.filter((layer) => layer.type === "Hotspots");
    this.element.style.setProperty("--stacked-height", String(plot.stacked_height));
    this.element.style.removeProperty("--least-width");
    this.canvas.classList.toggle("scrubs", Boolean(plot.scrub));
    const takesKeys = Boolean(plot.pins || plot.handles || plot.zooms || this.hotspots.length);
    this.canvas.setAttribute("role", takesKeys ? "application" : "img");
    if (takesKeys) this.canvas.tabIndex = 0;
    else this.canvas.removeAttribute("tabindex");
    this.lab.readouts.set(this.title, plot.title);
    this.lab.readouts.set(this.description, plot.description);
    this.lab.readouts.set(this.caption, plot.caption, { steady: true });
    this.rasters.clear();
    this.laidOut = "";
  }

  layOut(evenIfSame = false): void {
    const [width, height, { palette, store }] = [this.holder.clientWidth, this.holder.clientHeight, this.lab];
    const key = [width, height, devicePixelRatio, palette.version, this.plot.zooms && store.zoom].join();
    if ((key === this.laidOut && !evenIfSame) || !width || !height) return;
    this.laidOut = key;
    this.element.classList.toggle("wide", width > this.scroller.clientWidth + 1);
    this.scroller.scrollLeft = width * this.firstHotspot() - this.scroller.clientWidth / 2;
    const [across, up] = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (across !== this.canvas.width || up !== this.canvas.height)
      Object.assign(this.canvas, { width: across, height: up });
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${height}px` }); // whole pixels stay sharp
    this.holder.ariaBusy = "true";
    const settled = this.fitInto(width, height, marginsFor(this.plot, palette.scale), true).then(() => {
      if (settled === this.settled) this.holder.ariaBusy = "false";
    });
    this.settled = settled;
  }

  /** Where a tree's root is, across the plot. */
  private firstHotspot(): number {
    const [layer] = this.hotspots;
    const [row] = layer ? this.lab.dials.rowsShowing(layer.during, layer.frames.length) : [];
    return row === undefined ? 0.5 : (layer.x0[row] + layer.x1[row]) / 2;
  }

  private async fitInto(width: number, height: number, margins: ReturnType<typeof marginsFor>, mayRetry: boolean) {
    const [wide, tall] = [
      Math.max(width - margins.left - margins.right, 10),
      Math.max(height - margins.top - margins.bottom, 10),
    ];
    const aspect = (this.steady ?? this.plot).aspect ?? wide / tall;
    const [across, up] = [Math.min(wide, tall * aspect), Math.min(tall, wide / aspect)].map(Math.round);
    const [left, top] = [margins.left + (wide - across) / 2, margins.top + (tall - up) / 2].map(Math.round);
    const [key, plot] = [this.laidOut, this.plot];
    const frame = this.setFrame({ left, top, width: across, height: up });
    const got = await this.axes.show(this.steady ?? plot, frame, width, height);
    if (!got || key !== this.laidOut || plot !== this.plot) return; // a later layout has taken over
    if (Math.abs(got.width - across) < 1 && Math.abs(got.height - up) < 1) return;
    if (!mayRetry) return void this.setFrame(got);
    const wider = {
      top: margins.top,
      left: got.left > left ? got.left : margins.left,
      right: margins.right + Math.max(0, left + across - got.left - got.width),
      bottom: margins.bottom + Math.max(0, up - got.height),
    };
    await this.fitInto(width, height, wider, false);
  }

  /** Returns the frame for the axes. */
  private setFrame(box: Box): Frame {
    const window = windowOf(zoomOf(this.lab.store.zoom), this.plot.zooms);
    this.frame = frameAt(box, this.steady ? sameValues(window, this.steady, this.plot) : window);
    this.canvas.dataset.frame = [box.left, box.top, box.width, box.height].join(" ");
    this.zooming.show();
    this.stills.clear();
    this.paint(true);
    return frameAt(box, window);
  }

  paint(evenIfSame = false): void {
    const { dials, palette, pointing } = this.lab;
    if (this.plot.least_width)
      this.element.style.setProperty("--least-width", `${dials.htmlOf(this.plot.least_width)}px`);
    const key = this.follows.map((name) => dials.frameOf(name)).join();
    if (!this.laidOut || (key === this.painted && !evenIfSame)) return;
    this.painted = key;
    this.paintWith(new CanvasPen(this.canvas, palette), pointing.cursorLayers(this));
  }

  paintWith(pen: Pen, extra: Layer[] = []): void {
    const easel = { pen, frame: this.frame, dials: this.lab.dials, palette: this.lab.palette };
    pen.clipped(this.frame, () => {
      for (const layer of [...this.plot.layers, ...extra]) {
        if (layer.type === "Raster") {
          if (!this.rasters.has(layer)) this.rasters.set(layer, new RasterImage(layer));
          this.rasters.get(layer)?.paint(easel, this.plot.covered);
        } else if (pen instanceof CanvasPen && this.isStill(layer)) this.paintStill(easel, layer);
        else paintShapes(easel, layer);
      }
    });
    paintLabels(easel, this.plot.layers);
  }

  /** A big layer that only toggles can change is painted once, and copied after that. */
  private isStill(layer: Layer): boolean {
    const { stages, dragging } = this.lab;
    if (stages.next === "frames" || dragging.isShown) return false; // this picture is about to be replaced
    const isBig = (layer.type === "Marks" || layer.type === "Paths") && layer.x.length > WORTH_CACHING;
    const isByRow = layer.during.some((span) => typeof span.first === "object");
    return isBig && !isByRow && !dialsOf(layer).some((name) => this.lab.dials.get(name)?.moves);
  }

  private paintStill(easel: Easel, layer: Layer): void {
    if (!easel.dials.rowsShowing(layer.during, 1).length) return;
    const { width, height } = this.canvas;
    let still = this.stills.get(layer);
    if (!still) {
      still = el("canvas", { width, height });
      paintShapes({ ...easel, pen: new CanvasPen(still, easel.palette) }, layer);
      this.stills.set(layer, still);
    }
    easel.pen.image(still, { left: 0, top: 0, width: width / devicePixelRatio, height: height / devicePixelRatio });
  }

  remove(): void {
    this.watcher.disconnect();
    this.axes.remove();
    this.element.remove();
  }
}
