// Paints the layers of picture/layers.py. It knows nothing of neighbours, trees or entropy.

/** The rectangle that a plot's shares of 0 to 1 map onto. */
function frameAt(left, top, width, height) {
  return { left, top, width, height, x: (share) => left + share * width, y: (share) => top + (1 - share) * height };
}

/** Rows that look alike are drawn together. `quickly` may draw some as plain rectangles, and returns the rest. */
function inBatches(pen, layer, count, styleOf, trace, quickly = (rows) => rows) {
  const batches = new Map();
  for (const row of rowsShowing(layer.during, count)) {
    const key = ofRow(layer.color, row) + "|" + ofRow(layer.width, row) + "|" + ofRow(layer.fill, row);
    batches.get(key)?.push(row) ?? batches.set(key, [row]);
  }
  for (const batch of batches.values()) {
    const color = ofRow(layer.color, batch[0]);
    const style = {
      color: layer.ramp ? `rgb(${rampColor(color)})` : colorOf(color),
      alpha: layer.alpha,
      ...styleOf(batch[0]),
    };
    const rows = quickly(batch, style);
    // One huge path costs more than many small ones. Translucent fills must go together, or seams show.
    const step = layer.type === "Marks" ? 1 : style.fill ? rows.length : 16;
    for (let start = 0; start < rows.length; start += step) {
      pen.path((path) => rows.slice(start, start + step).forEach((row) => trace(path, row)), style);
    }
  }
}

const shapeStyle = (layer) => (row) => ({
  fill: ofRow(layer.fill, row),
  width: ofRow(layer.width, row) * palette.zoom,
  dash: layer.dash.map((length) => length * palette.zoom),
  holes: layer.type === "Paths" && layer.starts.length === 1,
});

function traceMark(path, x, y, radius, shape) {
  const corners = shapeOf(shape);
  if (!corners) {
    path.moveTo(x + radius, y);
    return path.arc(x, y, radius, 0, 2 * Math.PI);
  }
  corners.forEach(([dx, dy], i) => path[i ? "lineTo" : "moveTo"](x + dx * radius, y + dy * radius));
  path.closePath();
}

/** A tree's thousands of cuts and elbows are level or upright, and so are thin rectangles. Returns the other rows. */
function paintUprightLines(pen, { x, y, starts }, frame, rows, { color, alpha, width, dash, fill }) {
  if (dash.length || fill || !width) return rows;
  const thickness = Math.max(1, Math.round(width * devicePixelRatio)) / devicePixelRatio;
  const [lines, others] = [[], []];
  for (const row of rows) {
    const [start, end] = [starts[row], starts[row + 1] ?? x.length];
    const isUpright = (i) => i >= end || x[i - 1] === x[i] || y[i - 1] === y[i];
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
  if (lines.length) pen.rectangles(lines, color, alpha * Math.min(1, width / thickness));
  return others;
}

const PAINTERS = {
  Paths(pen, layer, frame) {
    inBatches(
      pen,
      layer,
      layer.starts.length,
      shapeStyle(layer),
      (path, row) => {
        for (let i = layer.starts[row], down = false; i < (layer.starts[row + 1] ?? layer.x.length); i++) {
          const known = !Number.isNaN(layer.x[i] + layer.y[i]);
          if (known) path[down ? "lineTo" : "moveTo"](frame.x(layer.x[i]), frame.y(layer.y[i]));
          down = known;
        }
      },
      (rows, style) => paintUprightLines(pen, layer, frame, rows, style),
    );
  },

  Boxes(pen, layer, frame) {
    inBatches(
      pen,
      layer,
      layer.x0.length,
      shapeStyle(layer),
      (path, row) => {
        const [left, top] = [frame.x(layer.x0[row]), frame.y(layer.y1[row])];
        path.roundRect(
          left,
          top,
          frame.x(layer.x1[row]) - left,
          frame.y(layer.y0[row]) - top,
          layer.radius * palette.zoom,
        );
      },
      (rows, style) => {
        if (layer.radius || style.width) return rows;
        const sides = (row) => [
          frame.x(layer.x0[row]),
          frame.y(layer.y1[row]),
          frame.x(layer.x1[row]),
          frame.y(layer.y0[row]),
        ];
        pen.rectangles(rows.map(sides), style.color, style.fill * style.alpha);
        return [];
      },
    );
  },

  Marks(pen, layer, frame) {
    const style = layer.hollow
      ? { width: layer.width * palette.zoom }
      : { fill: 1, width: layer.ramp ? 1 : 0.6, edge: colorOf(layer.ramp ? "ink" : "paper") };
    const zoom = palette.zoom * (frame.width < 380 && layer.x.length > 100 ? 0.8 : 1);
    inBatches(
      pen,
      layer,
      layer.x.length,
      () => style,
      (path, row) => {
        traceMark(
          path,
          frame.x(layer.x[row]),
          frame.y(layer.y[row]),
          ofRow(layer.size, row) * zoom,
          ofRow(layer.shape, row),
        );
      },
    );
  },

  Fan(pen, layer, frame) {
    const [spot, step] = [frameOf(layer.pointer), frameOf(layer.slider)];
    if (spot < 0) return;
    const [x, y, color] = [frame.x(layer.x[spot]), frame.y(layer.y[spot]), colorOf(layer.color)];
    const [count, first] = [layer.counts[step], (spot * layer.members.length) / layer.x.length];
    for (let i = first; i < first + count; i++) {
      const width = layer.thickness ? 0.3 + layer.thickness[i] / 55 : count > 25 ? 0.9 : 1.6;
      const spoke = (path) => [
        path.moveTo(x, y),
        path.lineTo(frame.x(layer.x1[layer.members[i]]), frame.y(layer.y1[layer.members[i]])),
      ];
      pen.path(spoke, { color, alpha: 0.75, width: width * palette.zoom });
    }
    const at = spot * layer.counts.length + step;
    const outline = [];
    for (let i = 0; layer.reach?.[at] && i < layer.ring.length; i += 2) {
      outline.push([
        layer.x[spot] + layer.reach[at] * layer.ring[i],
        layer.y[spot] + layer.reach[at] * layer.ring[i + 1],
      ]);
    }
    if (layer.angles && count) {
      const ray = (turn) =>
        layer.apex.map((start, axis) => start + 4 * Math[axis ? "sin" : "cos"]((turn * Math.PI) / 2048));
      outline.push(ray(layer.angles[2 * at]), layer.apex, ray(layer.angles[2 * at + 1]));
    }
    const trace = (path) => outline.forEach(([u, v], i) => path[i ? "lineTo" : "moveTo"](frame.x(u), frame.y(v)));
    pen.path(trace, { color: colorOf("accent"), width: 2.6 * palette.zoom, fill: layer.angles ? 0 : 0.07 });
  },

  Raster: (pen, layer, frame) => paintRaster(pen, layer, frame),
};

/** `shortcut` may put down a layer from a cache, and says whether it did. */
function paintLayers(pen, layers, frame, shortcut = () => false) {
  pen.clipped(frame, () => {
    for (const layer of layers) if (PAINTERS[layer.type] && !shortcut(layer)) PAINTERS[layer.type](pen, layer, frame);
  });
  const labels = layers.filter((layer) => layer.type === "Labels");
  const room = { taken: [], lines: labels.some((layer) => layer.avoid) ? linesToAvoid(layers, frame) : [] };
  for (const layer of labels) paintLabels(pen, layer, frame, room);
}
