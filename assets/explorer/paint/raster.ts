// Rasters: tinted cells, with borders between those that differ.

import type { Dials } from "../dials.ts";
import { el } from "../dom.ts";
import type { Color, Numbers, Raster, Window } from "../picture.ts";
import { borders } from "./borders.ts";
import { frameAt } from "./frame.ts";
import type { Easel } from "./painter.ts";
import type { Palette } from "./palette.ts";

const VIRIDIS = [0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xfde725];

export function rampColor(value: number): number[] {
  const along = (value / 255.01) * (VIRIDIS.length - 1);
  const [from, to] = VIRIDIS.slice(Math.floor(along));
  return [16, 8, 0].map((shift) => ((from >> shift) & 255) * (1 - (along % 1)) + ((to >> shift) & 255) * (along % 1));
}

const packed = ([red, green, blue]: number[]) => red | (green << 8) | (blue << 16);

function imageNumber(layer: Raster, dials: Dials): number {
  const number = dials.frameOf(layer.follows) - layer.first;
  return number >= 0 && number < layer.starts.length - 1 ? number : -1;
}

/** One image's cells, from its runs. */
function expand(layer: Raster, number: number, cells: Numbers): Numbers {
  const width = layer.shape[1];
  for (let run = layer.starts[number], at = 0; run < layer.starts[number + 1]; run++) {
    const end = at - (at % width) + layer.ends[run] + 1;
    cells.fill(layer.cells[run], at, end);
    at = end;
  }
  return cells;
}

/** How opaque each cell of one row is, blending the coarse grid of strengths. */
function opacities({ shape, strength, strength_shape, fill }: Raster, number: number, row: number, into: Uint8Array) {
  if (!strength) return void into.fill(255 * fill);
  const [rows, columns] = strength_shape;
  const [rowStep, step] = [Math.ceil(shape[0] / rows), Math.ceil(shape[1] / columns)];
  const [coarse, between] = [Math.floor(row / rowStep), (row % rowStep) / rowStep];
  const below = (number * rows + coarse) * columns;
  const above = coarse + 1 < rows ? below + columns : below;
  const at = (column: number) =>
    fill * (64 + 0.75 * (strength[below + column] * (1 - between) + strength[above + column] * between));
  for (let column = 0, left = at(0); column < columns; column++) {
    const right = at(Math.min(column + 1, columns - 1));
    for (let i = 0; i < step; i++) into[column * step + i] = left + ((right - left) * i) / step;
    left = right;
  }
}

/** One layer's image as it was last drawn, and the room to draw the next. */
export class RasterImage {
  private key = "";
  private lines: number[][] | null = [];
  private readonly layer: Raster;
  private readonly cells: Numbers;
  private readonly links: Int32Array;
  private readonly canvas: HTMLCanvasElement;
  private readonly image: ImageData;

  constructor(layer: Raster) {
    const [height, width] = layer.shape;
    this.layer = layer;
    this.cells = new (layer.cells instanceof Uint8Array ? Uint8Array : Int32Array)(height * width);
    this.links = new Int32Array(layer.width ? 4 * height * width : 0);
    this.canvas = el("canvas", { width, height });
    this.image = new ImageData(width, height);
  }

  paint({ pen, dials, palette, frame }: Easel, [u0, u1, v0, v1]: Window): void {
    const { layer } = this;
    const [height, width] = layer.shape;
    const [number, rival] = [
      imageNumber(layer, dials),
      layer.versus ? Math.max(imageNumber(layer.versus, dials), 0) : 0,
    ];
    if (number < 0 || !dials.rowsShowing(layer.during, 1).length) return;
    const key = [number, rival, palette.version].join();
    if (key !== this.key) {
      this.key = key;
      expand(layer, number, this.cells);
      this.lines = layer.width && !layer.versus ? borders(this.cells, height, width, this.links) : [];
      if (layer.fill || !this.lines) this.tint(palette, number, rival);
    }
    const [left, top] = [frame.x(u0), frame.y(v1)];
    const box = frameAt({ left, top, width: frame.x(u1) - left, height: frame.y(v0) - top }, [0, width, 0, height]);
    const { lines } = this;
    if (layer.fill || !lines) pen.image(this.canvas, box);
    if (!lines?.length) return;
    // A hairline is several times quicker to stroke, and suits a crowded picture.
    const isDense = lines.length > 150;
    const thickness = isDense ? 1 / devicePixelRatio : layer.width * palette.scale;
    pen.path(
      (path) => {
        for (const line of lines) {
          for (let i = 0; i < line.length; i += 2) path[i ? "lineTo" : "moveTo"](box.x(line[i]), box.y(line[i + 1]));
        }
      },
      { color: palette.colorOf(layer.color as Color), alpha: layer.alpha * (isDense ? 0.75 : 0.9), width: thickness },
    );
  }

  private topClass(number: number): number {
    const { cells, starts, fill } = this.layer;
    let top = 0;
    for (let run = starts[number]; fill && run < starts[number + 1]; run++) top = Math.max(top, cells[run]);
    return top;
  }

  /** Borders that are too dense to stroke are shaded here. */
  private tint(palette: Palette, number: number, rival: number): void {
    const { layer, cells } = this;
    const [height, width] = layer.shape;
    const pixels = new Int32Array(this.image.data.buffer);
    const colors = Int32Array.from({ length: layer.ramp ? 256 : this.topClass(number) + 1 }, (_, i) =>
      packed(layer.ramp ? rampColor(i) : palette.rgbOf(i)),
    );
    const ink = packed(palette.rgbOf(layer.color as Color));
    const other = layer.versus && expand(layer.versus, rival, new Uint8Array(cells.length));
    const [opacity, rung, shades] = [new Uint8Array(width + 8), Math.round(width / 55), !this.lines];
    for (let row = 0; row < height; row++) {
      opacities(layer, number, row, opacity);
      const [from, to] = [row * width, (height - 1 - row) * width];
      if (other) {
        for (let i = 0; i < width; i++) {
          const alpha =
            cells[from + i] === other[from + i] ? 0 : (i - row + height) % rung < rung / 4 ? 190 : opacity[i];
          pixels[to + i] = ink | (alpha << 24);
        }
        continue;
      }
      for (let i = 0; i < width; i++) pixels[to + i] = colors[cells[from + i]] | (opacity[i] << 24);
      for (let i = 1; shades && i < width; i++) {
        const cell = cells[from + i];
        if (cell !== cells[from + i - 1] || (row && cell !== cells[from + i - width]))
          pixels[to + i] = ink | (90 << 24);
      }
    }
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
  }
}
