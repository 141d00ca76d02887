// From shares of a plot's axes to pixels, through the window that is zoomed to.

import type { Axis, Plot, Window } from "../picture.ts";

export type Box = { left: number; top: number; width: number; height: number };
export type Frame = Box & { window: Window; x: (u: number) => number; y: (v: number) => number };
/** How many times closer, and the middle. */
export type Zoom = [number, number, number];

export const WHOLE: Window = [0, 1, 0, 1];
export const clamp = (value: number, least: number, most: number) => Math.max(least, Math.min(most, value));

export function frameAt({ left, top, width, height }: Box, window = WHOLE): Frame {
  const [u0, u1, v0, v1] = window;
  const [across, up] = [width / (u1 - u0), height / (v1 - v0)];
  return { left, top, width, height, window, x: (u) => left + (u - u0) * across, y: (v) => top + (v1 - v) * up };
}

export function sharesAt({ left, top, width, height, window: [u0, u1, v0, v1] }: Frame, x: number, y: number) {
  return { u: u0 + ((x - left) / width) * (u1 - u0), v: v1 - ((y - top) / height) * (v1 - v0) };
}

export const isInside = ([u0, u1, v0, v1]: Window, u: number, v: number) => u0 <= u && u <= u1 && v0 <= v && v <= v1;

export function zoomOf(text = ""): Zoom {
  const numbers = text.split(",").map(Number);
  return numbers.length === 3 && numbers.every(Number.isFinite) && numbers[0] >= 1 ? (numbers as Zoom) : [1, 0.5, 0.5];
}

/** The `zoom` setting, to a fraction of a pixel. */
export function zoomText([factor, ...middle]: Zoom, most: number): string {
  const closer = Number(clamp(factor, 1, most).toPrecision(4));
  const places = 4 + Math.ceil(Math.log10(closer));
  const inside = middle.map((share) => Number(clamp(share, 0.5 / closer, 1 - 0.5 / closer).toFixed(places)));
  return closer < 1.01 ? "" : [closer, ...inside].join();
}

export function windowOf([factor, u, v]: Zoom, zooms: Plot["zooms"]): Window {
  const side = (middle: number, moves: boolean) => {
    const start = clamp(middle - 0.5 / factor, 0, 1 - 1 / factor);
    return moves ? [start, start + 1 / factor] : [0, 1];
  };
  return [...side(u, zooms !== ""), ...side(v, zooms === "xy")] as Window;
}

/** An axis's value at a share of its length, to about a thousandth of the part that shows. */
export function valueAt({ low, high }: Axis, share: number, showing: number): number {
  const unit = 10 ** Math.floor(Math.log10(((high - low) * showing) / 1000));
  return Number((Math.round((low + share * (high - low)) / unit) * unit).toPrecision(15));
}

/** A window on one plot, as shares of another's axes. */
export function sameValues(window: Window, from: Plot, to: Plot): Window {
  return window.map((share, side) => {
    const [old, { low, high }] = side < 2 ? [from.x, to.x] : [from.y, to.y];
    return (old.low + share * (old.high - old.low) - low) / (high - low);
  }) as Window;
}
