// Colours and type, as the style sheet has them for one explorer.

import { el } from "../dom.ts";
import type { Color } from "../picture.ts";

export type Type = { size: number; bold?: boolean };

const SMALLEST_TYPE = 9.5;

export class Palette {
  font = "";
  /** Marks and type grow with the page's own type. */
  scale = 1;
  /** Changes whenever anything here may have. */
  version = 0;
  private readonly root: HTMLElement;
  private readonly colors = new Map<Color, string>();
  private readonly widths = new Map<string, number>();
  private readonly ruler = el("canvas").getContext("2d") as CanvasRenderingContext2D;

  constructor(root: HTMLElement) {
    this.root = root;
  }

  read(): void {
    const style = getComputedStyle(this.root);
    this.colors.clear();
    this.widths.clear();
    this.font = style.fontFamily;
    this.scale = Number.parseFloat(style.fontSize) / 15;
    this.version++;
  }

  /** A name from the style sheet, or a class number. */
  colorOf(name: Color): string {
    let color = this.colors.get(name);
    if (!color) {
      const probe = this.root.appendChild(el("i", { hidden: true }));
      probe.style.color = `var(--${typeof name === "number" ? `c${name}` : name})`;
      color = getComputedStyle(probe).color;
      this.colors.set(name, color);
      probe.remove();
    }
    return color;
  }

  rgbOf(name: Color): number[] {
    return (this.colorOf(name).match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
  }

  fontOf({ size, bold }: Type): string {
    return `${bold ? 700 : 400} ${size}px ${this.font}`;
  }

  widthOf(text: string, { size, bold }: Type): number {
    const key = (bold ? "b" : "n") + text;
    let width = this.widths.get(key);
    if (width === undefined) {
      if (this.widths.size > 20000) this.widths.clear();
      this.ruler.font = this.fontOf({ size: 100, bold });
      width = this.ruler.measureText(text).width / 100;
      this.widths.set(key, width);
    }
    return width * size;
  }

  /** Cuts the text, but never its tail, to fit a width. */
  cut(text: string, type: Type, room: number, tail = ""): string {
    if (this.widthOf(text + tail, type) <= room) return text + tail;
    const letters = [...text].slice(0, 200);
    while (letters.length > 1 && this.widthOf(`${letters.join("")}…${tail}`, type) > room) letters.pop();
    return letters.join("") + (letters.length < text.length ? "…" : "") + tail;
  }

  /** Shrinks the type first, and then cuts. */
  fitted(text: string, { size, bold }: Type, room: number, tail = ""): { text: string; size: number } {
    const natural = this.widthOf(text + tail, { size, bold });
    if (natural <= room) return { text: text + tail, size };
    const type = { bold, size: Math.max(Math.min(SMALLEST_TYPE * this.scale, size), (size * room) / natural - 0.01) };
    const kept = this.cut(text, type, room, tail);
    return { text: kept, size: type.size * Math.min(1, room / this.widthOf(kept, type)) };
  }
}
