// Text on a plot, on top of everything else.

import { ofRow } from "../dials.ts";
import type { Labels, Layer } from "../picture.ts";
import { clamp, isInside } from "./frame.ts";
import type { Easel } from "./painter.ts";
import { type Place, placeAlong, placeNear, type Room } from "./placing.ts";

export function paintLabels(easel: Easel, layers: Layer[]): void {
  const labels = layers.filter((layer) => layer.type === "Labels");
  const room = {
    frame: easel.frame,
    taken: [],
    lines: labels.some((one) => one.avoid) ? boldLines(easel, layers) : [],
  };
  // Those that name a line can stand nowhere else, so they choose first.
  for (const layer of labels.sort((a, b) => Number(b.slides) - Number(a.slides))) {
    for (const row of easel.dials.rowsShowing(layer.during, layer.text.length)) paintLabel(easel, layer, row, room);
  }
}

function boldLines({ dials, frame }: Easel, layers: Layer[]): number[][] {
  const lines = [];
  for (const layer of layers) {
    if (layer.type !== "Paths" || typeof layer.width !== "number" || layer.width < 1.7 || layer.color === "faint")
      continue;
    for (const row of dials.rowsShowing(layer.during, layer.starts.length)) {
      const end = Math.min(layer.starts[row + 1] ?? layer.x.length, layer.starts[row] + 400);
      for (let i = layer.starts[row] + 1; i < end && lines.length < 1500; i++) {
        lines.push([frame.x(layer.x[i - 1]), frame.y(layer.y[i - 1]), frame.x(layer.x[i]), frame.y(layer.y[i])]);
      }
    }
  }
  return lines;
}

function paintLabel({ pen, palette, frame }: Easel, layer: Labels, row: number, room: Room): void {
  const [u, v, { scale }] = [layer.x[row], layer.y[row], palette];
  const isInView = isInside(frame.window, layer.slides ? frame.window[0] : clamp(u, 0, 1), clamp(v, 0, 1));
  if (!layer.text[row] || !isInView) return;
  const type = { size: Math.min(layer.size * scale, ofRow(layer.tall, row) * frame.height), bold: layer.bold };
  const { text, size } = palette.fitted(layer.text[row], type, ofRow(layer.fit, row) * frame.width, layer.tail?.[row]);
  const color = palette.colorOf(ofRow(layer.color, row));
  const style = { size, color, bold: layer.bold, alpha: layer.alpha, halo: layer.halo ? palette.colorOf("paper") : "" };
  const [x, y, dx, width] = [frame.x(u), frame.y(v), ofRow(layer.dx, row) * scale, palette.widthOf(text, style)];
  const before = { left: 0, center: 0.5, right: 1 }[layer.align];
  const wanted = { x: x + dx - before * width, y: y + ofRow(layer.dy, row) * scale, width, height: 1.2 * size };
  let place: Place | undefined = wanted;
  if (layer.slides) place = placeAlong(wanted, room);
  else if (layer.avoid) place = placeNear(wanted, layer.flip ? [wanted.x, x - dx - (1 - before) * width] : [], room);
  if (!place) return;
  if (layer.avoid) room.taken.push(place);
  if (Math.abs(place.y - wanted.y) > 1.6 * place.height && isInside(frame.window, u, v)) {
    // It was pushed far enough to be misread, so a thread ties it to its spot.
    const end = [clamp(x, place.x, place.x + width), place.y + (Math.sign(y - place.y) * place.height) / 2] as const;
    pen.path((path) => [path.moveTo(x, y), path.lineTo(...end)], { color, width: 1, alpha: 0.7 });
  }
  pen.text(text, place.x, place.y, style);
}
