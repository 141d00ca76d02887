// Rasters: tinted cells, and smooth borders between cells that differ.

const MOST_BORDER_STEPS = 10000; // past this the borders are too dense to stroke, and are shaded instead
const RAMP = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
]; // viridis

function imageNumber(layer) {
  const number = frameOf(layer.follows) - layer.first;
  return number >= 0 && number < layer.starts.length - 1 ? number : -1;
}

/** One image's cells, from its runs. */
function cellsOf(layer, number) {
  const [height, width] = layer.shape;
  const cells = (layer.expanded ??= new layer.cells.constructor(height * width));
  for (let run = layer.starts[number], at = 0; run < layer.starts[number + 1]; run++) {
    const end = at - (at % width) + layer.ends[run] + 1;
    cells.fill(layer.cells[run], at, end);
    at = end;
  }
  return cells;
}

function rampColor(value) {
  const along = (value / 255.01) * (RAMP.length - 1);
  const [from, to] = [RAMP[Math.floor(along)], RAMP[Math.floor(along) + 1]];
  return from.map((channel, i) => channel + (to[i] - channel) * (along % 1));
}

const packed = ([red, green, blue]) => red | (green << 8) | (blue << 16);

/** How opaque each cell of one row is, blending the coarse grid of strengths. */
function opacities(layer, number, row, into) {
  const [height, width] = layer.shape;
  if (!layer.strength) return into.fill(255 * layer.fill);
  const [rows, columns] = layer.strength_shape;
  const [rowStep, step] = [Math.ceil(height / rows), Math.ceil(width / columns)];
  const [coarse, between] = [Math.floor(row / rowStep), (row % rowStep) / rowStep];
  const below = (number * rows + coarse) * columns;
  const above = coarse + 1 < rows ? below + columns : below;
  const at = (column) =>
    layer.fill *
    (64 + 0.75 * (layer.strength[below + column] * (1 - between) + layer.strength[above + column] * between));
  for (let column = 0, left = at(0); column < columns; column++) {
    const right = at(Math.min(column + 1, columns - 1));
    for (let i = 0; i < step; i++) into[column * step + i] = left + ((right - left) * i) / step;
    left = right;
  }
  return into;
}

function tinted(layer, number, cells, shadeBorders) {
  const [height, width] = layer.shape;
  const canvas = (layer.canvas ??= Object.assign(document.createElement("canvas"), { width, height }));
  const image = (layer.image ??= new ImageData(width, height));
  const pixels = new Int32Array(image.data.buffer);
  const colors = Int32Array.from({ length: layer.ramp ? 256 : MOST_CLASSES }, (_, i) =>
    packed(layer.ramp ? rampColor(i) : rgbOf(i)),
  );
  const ink = packed(rgbOf(layer.color));
  const other = layer.versus && cellsOf(layer.versus, Math.max(imageNumber(layer.versus), 0));
  const opacity = new Uint8Array(width + 8);
  for (let row = 0; row < height; row++) {
    opacities(layer, number, row, opacity);
    const [from, to] = [row * width, (height - 1 - row) * width];
    if (other) {
      const rung = Math.round(width / 55);
      for (let i = 0; i < width; i++) {
        const alpha = cells[from + i] === other[from + i] ? 0 : (i - row + height) % rung < rung / 4 ? 190 : opacity[i];
        pixels[to + i] = ink | (alpha << 24);
      }
      continue;
    }
    for (let i = 0; i < width; i++) pixels[to + i] = colors[cells[from + i]] | (opacity[i] << 24);
    for (let i = 1; shadeBorders && i < width; i++) {
      const cell = cells[from + i];
      if (cell !== cells[from + i - 1] || (row && cell !== cells[from + i - width])) pixels[to + i] = ink | (90 << 24);
    }
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

let borderLinks = new Int32Array(0);

/** Lines along the borders, in cells, or null if there are too many. Each passes midway between two cells. */
function borders(cells, height, width) {
  if (height === 1) return [...cells.keys()].filter((i) => i && cells[i] !== cells[i - 1]).map((i) => [i, 0, i, 1]);
  // A vertex is a side between two cells: 2i to the right of cell i, and 2i + 1 above it. It has two links.
  if (borderLinks.length < 4 * cells.length) borderLinks = new Int32Array(4 * cells.length);
  const links = borderLinks;
  const touched = [];
  const link = (a, b) => {
    links[2 * a + (links[2 * a] ? 1 : 0)] = b + 1;
    links[2 * b + (links[2 * b] ? 1 : 0)] = a + 1;
    touched.push(a, b);
  };
  for (let row = 0; row < height - 1 && touched.length <= 2 * MOST_BORDER_STEPS; row++) {
    for (let i = row * width, end = i + width - 1; i < end; i++) {
      const a = cells[i],
        b = cells[i + 1],
        c = cells[i + width],
        d = cells[i + width + 1];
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
  const lines = [];
  const follow = (start) => {
    const line = [];
    for (let vertex = start; vertex >= 0;) {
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
  const tooMany = touched.length > 2 * MOST_BORDER_STEPS;
  if (tooMany) for (const vertex of touched) links[2 * vertex] = links[2 * vertex + 1] = 0;
  for (const vertex of touched) if (!links[2 * vertex] !== !links[2 * vertex + 1]) follow(vertex); // from loose ends
  for (const vertex of touched) if (links[2 * vertex]) follow(vertex); // round loops
  return tooMany ? null : lines;
}

/** Each few vertices become their mean, which takes out the grid's steps. */
function smoothed(line) {
  if (line.length < 24) return line;
  const kept = line.slice(0, 2);
  for (let i = 4; i < line.length - 4; i += 6) {
    for (const axis of [i, i + 1])
      kept.push((line[axis - 4] + line[axis + 4] + 2 * (line[axis - 2] + line[axis] + line[axis + 2])) / 8);
  }
  kept.push(...line.slice(-2));
  return kept;
}

function paintRaster(pen, layer, frame) {
  const number = imageNumber(layer);
  if (number < 0 || !rowsShowing(layer.during, 1).length) return;
  const [height, width] = layer.shape;
  const key = [number, layer.versus && imageNumber(layer.versus), palette.version].join();
  if (layer.drawn?.key !== key) {
    const cells = cellsOf(layer, number);
    const lines = layer.width && !layer.versus ? borders(cells, height, width) : [];
    layer.drawn = { key, lines, canvas: (layer.fill || !lines) && tinted(layer, number, cells, !lines) };
  }
  const { canvas, lines } = layer.drawn;
  if (canvas) pen.image(canvas, frame);
  if (!lines?.length) return;
  const dense = lines.length > 150;
  pen.path(
    (path) => {
      for (const line of lines) {
        for (let i = 0; i < line.length; i += 2)
          path[i ? "lineTo" : "moveTo"](frame.x(line[i] / width), frame.y(line[i + 1] / height));
      }
    },
    // A hairline is several times quicker to stroke, and suits a crowded picture.
    {
      color: colorOf(layer.color),
      alpha: layer.alpha * (dense ? 0.75 : 0.9),
      width: dense ? 1 / devicePixelRatio : layer.width * palette.zoom,
    },
  );
}
