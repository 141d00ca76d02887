// Mouse, touch and keyboard on a plot.

import type { Explorer } from "../explorer.ts";
import { clamp, isInside, sharesAt, valueAt } from "../paint/frame.ts";
import type { Layer, Marks } from "../picture.ts";
import type { PlotBlock } from "./plot.ts";

/** In shares of the plot's axes. */
export type Spot = { block: PlotBlock; u: number; v: number };

const KEYBOARD_STEP = 1 / 40;
export const STILL_PIXELS = 4;
const ARROWS: Record<string, number[]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

export function valuesAt({ block: { plot, frame }, u, v }: Spot): number[] {
  const [u0, u1, v0, v1] = frame.window;
  return [valueAt(plot.x, u, u1 - u0), valueAt(plot.y, v, v1 - v0)];
}

export function pixelsBetween({ block: { frame }, u, v }: Spot, otherU: number, otherV: number): number {
  return Math.hypot(frame.x(otherU) - frame.x(u), frame.y(otherV) - frame.y(v));
}

export class Pointing {
  hover: Spot | null = null;
  byKeyboard = false;
  /** Where there is no Python to pin a point, the nearest spot that was computed ahead stands in. */
  private pinned: Spot | null = null;
  private press: { x: number; y: number; mayPan: boolean; isPanning: boolean; isStroke: boolean } | null = null;
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  forget(): void {
    this.pinned = null;
    if (this.hover && !this.hover.block.element.isConnected) this.hover = null;
  }

  /** Any other change calls a stroke off, since its point may mean nothing in what follows. */
  callOffStroke(): void {
    if (this.press?.isStroke) this.press = null;
    this.lab.drawing.dropStroke();
    if (this.lab.dragging.isShown) this.lab.dragging.putBack();
  }

  letGo(): void {
    this.press = null;
    this.lab.drawing.dropStroke();
  }

  /** A pointer follows the hover, unless a point is pinned there. Otherwise it rests where Python put it. */
  update(): void {
    const { dials, store } = this.lab;
    const pins = this.hover?.block.plot.pins;
    const isPinned = pins && (store.screen.link[pins] || this.pinned?.block === this.hover?.block);
    const found = [isPinned || this.lab.dragging.isOn ? null : this.hover, this.pinned].map((spot) =>
      this.hotspotAt(spot),
    );
    for (const { name, rest, follows } of store.screen.picture.pointers) {
      dials.turn(name, found.find((hit) => hit?.pointer === name)?.frame ?? rest[dials.frameOf(follows)]);
    }
  }

  /** The keyboard's crosshair, and the point being moved. */
  cursorLayers(block: PlotBlock): Layer[] {
    if (this.hover?.block !== block) return [];
    const look = { during: [], alpha: 1, color: "ink", shape: 5, size: 9, hollow: true, ramp: false, width: 1.5 };
    const mark: Marks = { type: "Marks", x: [this.hover.u], y: [this.hover.v], ...look };
    return [...(this.byKeyboard && this.isFree(block) ? [mark] : []), ...this.lab.drawing.ring(block, mark)];
  }

  listenTo(block: PlotBlock): void {
    const { canvas } = block;
    const spotOf = (event: PointerEvent) => ({ block, ...sharesAt(block.frame, event.offsetX, event.offsetY) });
    const inFrame = (spot: Spot) => (isInside(block.frame.window, spot.u, spot.v) ? spot : null);
    const { drawing, dragging } = this.lab;
    const isDrawing = () => Boolean(drawing.isOn && block.plot.handles);
    const canGrab = (event: PointerEvent) =>
      event.pointerType === "mouse" && !event.shiftKey && drawing.canGrab(spotOf(event));
    const move = (event: PointerEvent) => {
      const [spot, { press }, { pins, scrub }] = [spotOf(event), this, block.plot];
      const [dx, dy] = press ? [event.clientX - press.x, event.clientY - press.y] : [0, 0];
      if (press?.mayPan && (press.isPanning || Math.hypot(dx, dy) > STILL_PIXELS)) {
        Object.assign(press, { x: event.clientX, y: event.clientY, isPanning: true });
        block.zooming.pan(dx, dy);
      } else if (press && !press.mayPan && !press.isStroke && scrub) this.scrubTo(spot);
      else this.hoverAt(press?.isStroke && drawing.continueStroke(keptIn(spot)) ? keptIn(spot) : inFrame(spot));
      const resting = isDrawing() || pins ? "crosshair" : scrub ? "ew-resize" : this.hotspotAt(spot) ? "pointer" : "";
      canvas.style.cursor =
        press?.isPanning || dragging.isOn ? "grabbing" : !press && canGrab(event) ? "grab" : resting;
    };
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button || !event.isPrimary || !inFrame(spotOf(event))) return;
      const isFinger = event.pointerType === "touch";
      const takesStroke = isDrawing() || canGrab(event);
      const mayPan = block.zooming.isZoomed && !isFinger && (event.shiftKey || !(takesStroke || block.plot.scrub));
      this.letGo();
      this.press = { x: event.clientX, y: event.clientY, mayPan, isPanning: false, isStroke: takesStroke && !mayPan };
      canvas.setPointerCapture(event.pointerId);
      if (this.press.isStroke) drawing.startStroke(spotOf(event));
      if (!isFinger || !block.plot.scrub) move(event); // a finger may be starting to scroll
    });
    canvas.addEventListener("pointermove", (event) => event.isPrimary && move(event));
    canvas.addEventListener("pointerup", (event) => {
      const [spot, { press }] = [spotOf(event), this];
      const isUsed =
        press?.isStroke && (dragging.isOn || inFrame(spot)) && drawing.endStroke(dragging.isOn ? keptIn(spot) : spot);
      this.letGo();
      if (!press || press.isPanning || isUsed || isDrawing()) return;
      if (block.plot.scrub) this.scrubTo(spot);
      else if (inFrame(spot)) this.choose(spot);
    });
    for (const name of ["pointerleave", "pointercancel", "blur"]) {
      canvas.addEventListener(name, () => {
        if (name !== "blur" ? this.press : !this.press) this.letGo();
        if (this.hover?.block === block) this.hoverAt(null);
      });
    }
    canvas.addEventListener("keydown", (event) => {
      const here = this.hover?.block === block ? this.hover : middleOf(block);
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS && (this.isFree(block) || block.hotspots.length || block.zooming.isZoomed))
        this.step(block, event);
      else if (isDrawing() && (event.key === "Enter" || event.key === "Delete")) drawing.strokeByKey(here, event.key);
      else if (event.key === "Enter") this.choose(here);
      else if (!block.zooming.press(event.key)) return;
      event.preventDefault();
      event.stopPropagation();
    });
  }

  /** Whether any spot can be chosen, as against a few hotspots. */
  private isFree({ plot }: PlotBlock): boolean {
    return Boolean(plot.pins || (plot.handles && (this.lab.drawing.isOn || !plot.scrub)));
  }

  private hotspotAt(spot: Spot | null) {
    for (const layer of spot?.block.hotspots ?? []) {
      const holds = (row: number) =>
        spot && isInside([layer.x0[row], layer.x1[row], layer.y0[row], layer.y1[row]], spot.u, spot.v);
      const row = this.lab.dials.rowsShowing(layer.during, layer.frames.length).findLast(holds);
      if (row !== undefined)
        return { pointer: layer.pointer, frame: layer.frames[row], settings: layer.settings?.[row] };
    }
    return null;
  }

  private scrubTo(spot: Spot): void {
    if (!spot.block.plot.scrub) return;
    const [{ slider, x, y }, { store }] = [spot.block.plot.scrub, this.lab];
    const away = (frame: number) => pixelsBetween(spot, x[frame], y ? y[frame] : spot.v);
    const frames = store.screen.picture.sliders.find((one) => one.name === slider)?.stops ?? [...x.keys()];
    store.slide(
      slider,
      frames.reduce((best, frame) => (away(frame) < away(best) ? frame : best)),
    );
  }

  private choose(spot: Spot): void {
    const [{ pins }, hit, { store, isLive }] = [spot.block.plot, this.hotspotAt(spot), this.lab];
    if (isLive && pins) store.change({ [pins]: valuesAt(spot).join() });
    else if (hit?.settings && store.can(hit.settings)) store.follow(hit.settings);
    else {
      this.pinned = hit && hit.frame !== this.hotspotAt(this.pinned)?.frame ? spot : null;
      this.lab.showFrame();
    }
  }

  private hoverAt(spot: Spot | null, byKeyboard = false): void {
    const block = (spot ?? this.hover)?.block;
    const hasCursor = byKeyboard || this.byKeyboard || this.lab.drawing.isOn || this.lab.dragging.isOn;
    this.hover = spot;
    this.byKeyboard = byKeyboard;
    this.lab.showFrame();
    if (hasCursor) block?.paint(true);
  }

  /** Arrow keys move freely on a plane, which pans when its edge is reached, and from one hotspot to the next elsewhere. */
  private step(block: PlotBlock, { key, shiftKey }: KeyboardEvent): void {
    const [[du, dv], [layer], { window, width, height }] = [ARROWS[key], block.hotspots, block.frame];
    const from = this.hover?.block === block ? this.hover : null;
    const step = KEYBOARD_STEP * (shiftKey ? 0.2 : 1);
    if (this.isFree(block)) {
      const moved = (share: number, by: number, side: number) =>
        clamp(share + by * step * (window[side + 1] - window[side]), 0, 1);
      const spot = from ? { block, u: moved(from.u, du, 0), v: moved(from.v, dv, 2) } : middleOf(block);
      if (!isInside(window, spot.u, spot.v)) block.zooming.pan(-du * 8 * step * width, dv * 8 * step * height);
      this.lab.drawing.continueStroke(spot);
      this.hoverAt(spot, true);
    } else if (layer) {
      const rows = this.lab.dials.rowsShowing(layer.during, layer.frames.length);
      const spots = rows.map((row) => ({
        block,
        u: (layer.x0[row] + layer.x1[row]) / 2,
        v: (layer.y0[row] + layer.y1[row]) / 2,
      }));
      const place = spots.findIndex((spot) => spot.u === from?.u && spot.v === from?.v);
      this.hoverAt(spots.at(place < 0 ? 0 : (place + du - dv) % spots.length) ?? null, true);
    } else block.zooming.pan(-du * 4 * step * width, dv * 4 * step * height);
  }
}

function keptIn({ block, u, v }: Spot): Spot {
  const [u0, u1, v0, v1] = block.frame.window;
  const [across, up] = [u1 - u0, v1 - v0].map((side) => side / 100); // so that the point stays in sight
  return { block, u: clamp(u, u0 + across, u1 - across), v: clamp(v, v0 + up, v1 - up) };
}

function middleOf(block: PlotBlock): Spot {
  const [u0, u1, v0, v1] = block.frame.window;
  return { block, u: (u0 + u1) / 2, v: (v0 + v1) / 2 };
}
