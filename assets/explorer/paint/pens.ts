// Two ways to put the same strokes down: on a canvas, and as SVG for a slide.

import type { Box } from "./frame.ts";
import type { Palette, Type } from "./palette.ts";

export type Tracer = Pick<CanvasPath, "moveTo" | "lineTo" | "arc" | "closePath"> & {
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
};
export type Stroke = {
  color: string;
  fill?: number;
  width?: number;
  alpha?: number;
  dash?: number[];
  edge?: string;
  holes?: boolean;
};
export type Lettering = Type & { color: string; alpha?: number; halo?: string };

export interface Pen {
  path(trace: (path: Tracer) => void, stroke: Stroke): void;
  /** Each is [left, top, right, bottom]. */
  rectangles(list: number[][], color: string, alpha: number): void;
  text(text: string, x: number, y: number, lettering: Lettering): void;
  image(canvas: HTMLCanvasElement, box: Box): void;
  clipped(box: Box, draw: () => void): void;
}

export class CanvasPen implements Pen {
  private readonly context: CanvasRenderingContext2D;
  private readonly palette: Palette;

  /** Clears the canvas. */
  constructor(canvas: HTMLCanvasElement, palette: Palette) {
    this.context = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.palette = palette;
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    this.context.clearRect(0, 0, canvas.width / devicePixelRatio, canvas.height / devicePixelRatio);
  }

  path(
    trace: (path: Tracer) => void,
    { color, fill = 0, width = 0, alpha = 1, dash = [], edge = color, holes }: Stroke,
  ) {
    const context = this.context;
    context.beginPath();
    trace(context);
    if (fill) {
      context.globalAlpha = fill * alpha;
      context.fillStyle = color;
      context.fill(holes ? "evenodd" : "nonzero");
    }
    if (width) {
      context.globalAlpha = alpha;
      context.strokeStyle = edge;
      context.lineWidth = width;
      context.lineJoin = "bevel";
      context.setLineDash(dash);
      context.stroke();
    }
  }

  /** On whole pixels they need no smoothing, which is most of a path's cost. */
  rectangles(list: number[][], color: string, alpha: number) {
    const [context, pixel] = [this.context, 1 / devicePixelRatio];
    const snapped = (at: number) => Math.round(at / pixel) * pixel;
    Object.assign(context, { fillStyle: color, globalAlpha: alpha });
    for (const [left, top, right, bottom] of list) {
      context.fillRect(snapped(left), snapped(top), snapped(right) - snapped(left), snapped(bottom) - snapped(top));
    }
  }

  text(text: string, x: number, y: number, style: Lettering) {
    const context = this.context;
    Object.assign(context, { globalAlpha: style.alpha ?? 1, font: this.palette.fontOf(style), textBaseline: "middle" });
    if (style.halo) {
      Object.assign(context, { strokeStyle: style.halo, lineWidth: style.size / 3.5, lineJoin: "round" });
      context.setLineDash([]);
      context.strokeText(text, x, y);
    }
    context.fillStyle = style.color;
    context.fillText(text, x, y);
  }

  image(canvas: HTMLCanvasElement, { left, top, width, height }: Box) {
    this.context.globalAlpha = 1;
    this.context.drawImage(canvas, left, top, width, height);
  }

  clipped({ left, top, width, height }: Box, draw: () => void) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }
}

export const SVG = "http://www.w3.org/2000/svg";

/** It keeps to SVG 1.1, which is what office programs read. */
export class SvgPen implements Pen {
  private parent: Element;
  private readonly palette: Palette;

  constructor(parent: Element, palette: Palette) {
    this.parent = parent;
    this.palette = palette;
  }

  add(tag: string, attributes: Record<string, string | number>, parent = this.parent): Element {
    const element = parent.appendChild(document.createElementNS(SVG, tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  }

  path(
    trace: (path: Tracer) => void,
    { color, fill = 0, width = 0, alpha = 1, dash = [], edge = color, holes }: Stroke,
  ) {
    const parts: string[] = [];
    const put = (command: string, ...numbers: number[]) =>
      parts.push(command + numbers.map((n) => +n.toFixed(2)).join(" "));
    const corner = (r: number, dx: number, dy: number) => r && put("a", r, r, 0, 0, 1, dx, dy);
    trace({
      moveTo: (x, y) => put("M", x, y),
      lineTo: (x, y) => put("L", x, y),
      closePath: () => put("Z"),
      arc: (_x, _y, r) => [corner(r, -2 * r, 0), corner(r, 2 * r, 0)],
      roundRect: (x, y, w, h, radius) => {
        const r = Math.min(radius, w / 2, h / 2);
        put("M", x + r, y);
        for (const way of [1, -1]) {
          put("h", way * (w - 2 * r));
          corner(r, way * r, way * r);
          put("v", way * (h - 2 * r));
          corner(r, -way * r, way * r);
        }
        put("Z");
      },
    });
    this.add("path", {
      d: parts.join(""),
      ...(fill
        ? { fill: color, "fill-opacity": fill * alpha, "fill-rule": holes ? "evenodd" : "nonzero" }
        : { fill: "none" }),
      ...(width ? { stroke: edge, "stroke-opacity": alpha, "stroke-width": width, "stroke-linejoin": "bevel" } : {}),
      ...(dash.length ? { "stroke-dasharray": dash.join(" ") } : {}),
    });
  }

  rectangles(list: number[][], color: string, alpha: number) {
    const trace = (path: Tracer) =>
      list.map(([left, top, right, bottom]) => path.roundRect(left, top, right - left, bottom - top, 0));
    this.path(trace, { color, fill: alpha });
  }

  text(text: string, x: number, y: number, { size, bold, color, alpha = 1, halo }: Lettering) {
    const font = { "font-family": this.palette.font, "font-size": size, "font-weight": bold ? "bold" : "normal" };
    // A patch, and no outline: many programs ignore `paint-order`, and would paint an outline over its letters.
    if (halo)
      this.rectangles(
        [[x - 1, y - 0.55 * size, x + this.palette.widthOf(text, { size, bold }) + 1, y + 0.55 * size]],
        halo,
        0.75,
      );
    this.add("text", { x, y: y + 0.35 * size, fill: color, "fill-opacity": alpha, ...font }).textContent = text;
  }

  image(canvas: HTMLCanvasElement, { left, top, width, height }: Box) {
    const image = this.add("image", { x: left, y: top, width, height, preserveAspectRatio: "none" });
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
  }

  clipped({ left, top, width, height }: Box, draw: () => void) {
    const outer = this.parent;
    const id = `clip-${(outer.getRootNode() as Element).querySelectorAll("clipPath").length}`;
    this.add("rect", { x: left, y: top, width, height }, this.add("clipPath", { id }));
    this.parent = this.add("g", { "clip-path": `url(#${id})` });
    draw();
    this.parent = outer;
  }
}
