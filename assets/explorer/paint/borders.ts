// The lines between a raster's cells that differ.

import type { Numbers } from "../picture.ts";

const MOST_STEPS = 10000; // past this the borders are too dense to stroke

/**
 * Lines as x, y, x, y… in cells, or null if there are too many. Each passes midway between two cells.
 * `links` is room to work in, four zeros a cell, and is left as it was found.
 */
export function borders(cells: Numbers, height: number, width: number, links: Int32Array): number[][] | null {
  if (height === 1) return [...cells.keys()].filter((i) => i && cells[i] !== cells[i - 1]).map((i) => [i, 0, i, 1]);
  // A vertex is a side between two cells: 2i to the right of cell i, and 2i + 1 above it. It has two links.
  const touched: number[] = [];
  const link = (a: number, b: number) => {
    links[2 * a + (links[2 * a] ? 1 : 0)] = b + 1;
    links[2 * b + (links[2 * b] ? 1 : 0)] = a + 1;
    touched.push(a, b);
  };
  for (let row = 0; row < height - 1 && touched.length <= 2 * MOST_STEPS; row++) {
    for (let i = row * width, end = i + width - 1; i < end; i++) {
      const a = cells[i];
      const b = cells[i + 1];
      const c = cells[i + width];
      const d = cells[i + width + 1];
      if (a === b && a === c && a === d) continue;
      const sides = [];
      if (a !== b) sides.push(2 * i);
      if (a !== c) sides.push(2 * i + 1);
      if (c !== d) sides.push(2 * (i + width));
      if (b !== d) sides.push(2 * i + 3);
      link(sides[0], sides[1]);
      if (sides.length === 4) link(sides[2], sides[3]);
    }
  }
  if (touched.length > 2 * MOST_STEPS) {
    for (const vertex of touched) links[2 * vertex] = links[2 * vertex + 1] = 0;
    return null;
  }
  const lines: number[][] = [];
  const follow = (start: number) => {
    const line = [];
    for (let vertex = start; vertex >= 0; ) {
      const cell = vertex >> 1;
      line.push((cell % width) + (vertex & 1 ? 0.5 : 1), Math.floor(cell / width) + (vertex & 1 ? 1 : 0.5));
      const slot = 2 * vertex + (links[2 * vertex] ? 0 : 1);
      const next = links[slot] - 1;
      links[slot] = 0;
      if (next >= 0) links[2 * next + (links[2 * next] === vertex + 1 ? 0 : 1)] = 0;
      vertex = next;
    }
    lines.push(smoothed(line));
  };
  for (const vertex of touched) if (!links[2 * vertex] !== !links[2 * vertex + 1]) follow(vertex); // from loose ends
  for (const vertex of touched) if (links[2 * vertex]) follow(vertex); // round loops
  return lines;
}

/** Each few vertices become their mean, which takes out the grid's steps. */
function smoothed(line: number[]): number[] {
  if (line.length < 24) return line;
  const kept = line.slice(0, 2);
  for (let i = 4; i < line.length - 4; i += 6) {
    for (const at of [i, i + 1])
      kept.push((line[at - 4] + line[at + 4] + 2 * (line[at - 2] + line[at] + line[at + 2])) / 8);
  }
  kept.push(...line.slice(-2));
  return kept;
}
