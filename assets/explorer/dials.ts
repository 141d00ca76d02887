// Which frame each dial is at, and which rows and words that lets through.

import type { Follows, Layer, Numbers, Span, Text } from "./picture.ts";

export const ofRow = <T extends string | number>(value: T | Numbers, row: number): T | number =>
  typeof value === "object" ? value[row] : value;

/** `moves` marks a slider or a pointer, which changes far more often than a toggle. */
export class Dials extends Map<string, { frame: number; count: number; moves?: boolean }> {
  /** Several dials count as one. A toggle that the picture does not offer is on. */
  frameOf(follows: Follows): number {
    if (typeof follows === "string") return this.get(follows)?.frame ?? 1;
    let frame = 0;
    for (const name of follows) {
      const dial = this.get(name) ?? { frame: 1, count: 2 };
      if (dial.frame < 0) return -1;
      frame = frame * dial.count + dial.frame;
    }
    return frame;
  }

  turn(name: string, frame: number): void {
    const dial = this.get(name);
    if (dial) dial.frame = frame;
  }

  rowsShowing(during: Span[], count: number): number[] {
    const byRow: (Span & { frame: number })[] = [];
    for (const span of during) {
      const frame = this.frameOf(span.follows);
      if (typeof span.first === "object" || typeof span.last === "object") byRow.push({ ...span, frame });
      else if (frame < span.first || frame > span.last) return [];
    }
    const rows = [];
    next: for (let row = 0; row < count; row++) {
      for (let i = 0; i < byRow.length; i++) {
        const span = byRow[i];
        if (span.frame < ofRow(span.first, row) || span.frame > ofRow(span.last, row)) continue next;
      }
      rows.push(row);
    }
    return rows;
  }

  /** Python has escaped all that is not its own markup. */
  htmlOf(text: Text): string {
    if (typeof text === "string") return text;
    if (Array.isArray(text)) return text.map((part) => this.htmlOf(part)).join("");
    if ("items" in text)
      return this.htmlOf(this.rowsShowing(text.during, text.items.length).map((row) => text.items[row]));
    const frame = this.frameOf(text.follows);
    return this.htmlOf(frame < 0 ? text.otherwise : (text.options[text.codes ? text.codes[frame] : frame] ?? ""));
  }
}

/** The names of the dials that a layer depends on. */
export function dialsOf(layer: Layer): string[] {
  const names = layer.during.map((span) => span.follows);
  if (layer.type === "Raster") names.push(layer.follows, layer.versus?.follows ?? []);
  if (layer.type === "Fan") names.push(layer.pointer, layer.slider);
  if (layer.type === "Hotspots") names.push(layer.pointer);
  return names.flat();
}
