// Paints the layers of picture/layers.py. It knows nothing of neighbours, trees or entropy.

import { type Dials, ofRow } from "../dials.ts";
import type { Boxes, Color, Fan, Layer, Marks, Paths } from "../picture.ts";
import type { Frame } from "./frame.ts";
import type { Palette } from "./palette.ts";
import type { Pen, Stroke, Tracer } from "./pens.ts";
import { rampColor } from "./raster.ts";
import { traceMark } from "./shapes.ts";

export type Easel = { pen: Pen; frame: Frame; dials: Dials; palette: Palette };

export function paintShapes(easel: Easel, layer: Layer): void {
  if (layer.type === "Paths") paintPaths(easel, layer);
  else if (layer.type === "Boxes") paintBoxes(easel, layer);
  else if (layer.type === "Marks") paintMarks(easel, layer);
  else if (layer.type === "Fan") paintFan(easel, layer);
}

/** The rows that show, with those that look alike together. */
function batchesOf({ dials, palette }: Easel, layer: Paths | Boxes, count: number): [number[], Required<Stroke>][] {
  const batches = new Map<string, number[]>();
  for (const row of dials.rowsShowing(layer.during, count)) {
    const key = `${ofRow(layer.color, row)}|${ofRow(layer.width, row)}|${ofRow(layer.fill, row)}`;
    batches.get(key)?.push(row) ?? batches.set(key, [row]);
  }
  return [...batches.values()].map((rows) => {
    const color = palette.colorOf(ofRow(layer.color, rows[0]));
    const [width, dash] = [
      ofRow(layer.width, rows[0]) * palette.scale,
      layer.dash.map((length) => length * palette.scale),
    ];
    const holes = layer.type === "Paths" && count === 1;
    return [rows, { color, edge: color, alpha: layer.alpha, fill: ofRow(layer.fill, rows[0]), width, dash, holes }];
  });
}

/** One huge path costs more than many small ones. Translucent fills must go together, or seams show. */
function strokeRows(pen: Pen, rows: number[], stroke: Stroke, trace: (path: Tracer, row: number) => void): void {
  const step = stroke.fill ? rows.length : 16;
  for (let start = 0; start < rows.length; start += step) {
    pen.path((path) => rows.slice(start, start + step).map((row) => trace(path, row)), stroke);
  }
}

function paintPaths(easel: Easel, layer: Paths): void {
  const [{ pen, frame }, { x, y, starts }] = [easel, layer];
  for (const [rows, stroke] of batchesOf(easel, layer, starts.length)) {
    strokeRows(pen, paintUprightLines(easel, layer, rows, stroke), stroke, (path, row) => {
      for (let i = starts[row], isDown = false; i < (starts[row + 1] ?? x.length); i++) {
        const isKnown = !Number.isNaN(x[i] + y[i]);
        if (isKnown) path[isDown ? "lineTo" : "moveTo"](frame.x(x[i]), frame.y(y[i]));
        isDown = isKnown;
      }
    });
  }
}

/** A tree's thousands of cuts and elbows are level or upright, and so are thin rectangles. Returns the other rows. */
function paintUprightLines({ pen, frame }: Easel, { x, y, starts }: Paths, rows: number[], stroke: Required<Stroke>) {
  if (stroke.dash.length || stroke.fill || !stroke.width) return rows;
  const thickness = Math.max(1, Math.round(stroke.width * devicePixelRatio)) / devicePixelRatio;
  const lines = [];
  const others = [];
  for (const row of rows) {
    const [start, end] = [starts[row], starts[row + 1] ?? x.length];
    const isUpright = (i: number) => i >= end || x[i - 1] === x[i] || y[i - 1] === y[i];
    if (end - start > 3 || !isUpright(start + 1) || !isUpright(start + 2)) {
      others.push(row);
      continue;
    }
    for (let i = start + 1; i < end; i++) {
      const [x0, x1, y0, y1] = [frame.x(x[i - 1]), frame.x(x[i]), frame.y(y[i - 1]), frame.y(y[i])];
      const [dx, dy] = x0 === x1 ? [thickness / 2, 0] : [0, thickness / 2];
      lines.push([Math.min(x0, x1) - dx, Math.min(y0, y1) - dy, Math.max(x0, x1) + dx, Math.max(y0, y1) + dy]);
    }
  }
  if (lines.length) pen.rectangles(lines, stroke.color, stroke.alpha * Math.min(1, stroke.width / thickness));
  return others;
}

function paintBoxes(easel: Easel, layer: Boxes): void {
  const { pen, frame, palette } = easel;
  const sides = (row: number) => [
    frame.x(layer.x0[row]),
    frame.y(layer.y1[row]),
    frame.x(layer.x1[row]),
    frame.y(layer.y0[row]),
  ];
  const trace = (path: Tracer, row: number) => {
    const [left, top, right, bottom] = sides(row);
    path.roundRect(left, top, right - left, bottom - top, layer.radius * palette.scale);
  };
  for (const [rows, stroke] of batchesOf(easel, layer, layer.x0.length)) {
    if (layer.radius || stroke.width) strokeRows(pen, rows, stroke, trace);
    else pen.rectangles(rows.map(sides), stroke.color, stroke.fill * stroke.alpha);
  }
}

function paintMarks({ pen, frame, dials, palette }: Easel, layer: Marks): void {
  const scale = palette.scale * (frame.width < 380 && layer.x.length > 100 ? 0.8 : 1);
  const stroke: Stroke = layer.hollow
    ? { color: "", alpha: layer.alpha, width: layer.width * palette.scale }
    : {
        color: "",
        alpha: layer.alpha,
        fill: 1,
        width: layer.ramp ? 1 : 0.6,
        edge: palette.colorOf(layer.ramp ? "ink" : "paper"),
      };
  for (const row of dials.rowsShowing(layer.during, layer.x.length)) {
    const [x, y, color] = [frame.x(layer.x[row]), frame.y(layer.y[row]), ofRow(layer.color, row)];
    stroke.color = layer.ramp ? `rgb(${rampColor(Number(color)).map(Math.round)})` : palette.colorOf(color);
    pen.path((path) => traceMark(path, x, y, ofRow(layer.size, row) * scale, ofRow(layer.shape, row)), stroke);
  }
}

function paintFan({ pen, frame, dials, palette }: Easel, layer: Fan): void {
  const { thickness, ring, reach, apex, angles, members, counts } = layer;
  const [spot, step] = [dials.frameOf(layer.pointer), dials.frameOf(layer.slider)];
  if (spot < 0) return;
  const [u, v, color] = [layer.x[spot], layer.y[spot], palette.colorOf(layer.color as Color)];
  const through = (points: number[][]) => (path: Tracer) =>
    points.map(([across, up], i) => path[i ? "lineTo" : "moveTo"](frame.x(across), frame.y(up)));
  const [count, first, at] = [counts[step], (spot * members.length) / layer.x.length, spot * counts.length + step];
  for (let i = first; i < first + count; i++) {
    const width = thickness ? 0.3 + 4.5 * thickness.steps[i] * thickness.size : count > 25 ? 0.9 : 1.6;
    const end = [layer.x1[members[i]], layer.y1[members[i]]];
    pen.path(through([[u, v], end]), { color, alpha: 0.75, width: width * palette.scale });
  }
  const outline = [];
  const radius = reach ? reach.steps[at] * reach.size : 0;
  for (let i = 0; radius && ring && i < ring.length; i += 2)
    outline.push([u + radius * ring[i], v + radius * ring[i + 1]]);
  if (apex && angles && count) {
    const ray = (angle: number) => [apex[0] + 4 * Math.cos(angle), apex[1] + 4 * Math.sin(angle)];
    outline.push(ray(angles.steps[2 * at] * angles.size), apex, ray(angles.steps[2 * at + 1] * angles.size));
  }
  pen.path(through(outline), { color: palette.colorOf("accent"), width: 2.6 * palette.scale, fill: angles ? 0 : 0.07 });
}
