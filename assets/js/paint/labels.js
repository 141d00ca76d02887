// Text on a plot: fitted to its room, kept inside the frame, and clear of the labels before it.

const SMALLEST_TYPE = 9.5;

/** Shrinks the type, and then cuts the text, to fit a width. */
function fitted(text, tail, style, room) {
  const natural = widthOf(text + tail, style);
  if (natural <= room) return text + tail;
  if (!style.fixed)
    style.size = Math.max(Math.min(SMALLEST_TYPE * palette.zoom, style.size), (style.size * room) / natural - 0.01);
  if (widthOf(text + tail, style) <= room) return text + tail;
  const letters = [...text].slice(0, 200);
  while (letters.length > 1 && widthOf(letters.join("") + "…" + tail, style) > room) letters.pop();
  const whole = letters.join("") + (letters.length < text.length ? "…" : "") + tail;
  style.size *= Math.min(1, room / widthOf(whole, style));
  return whole;
}

const overlap = (a, b) =>
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 && a.x < b.x + b.width + 3 && b.x < a.x + a.width + 3;

/** The bold lines of a plot, as [x0, y0, x1, y1], which labels stay off if they can. */
function linesToAvoid(layers, frame) {
  const lines = [];
  for (const layer of layers) {
    if (layer.type !== "Paths" || !(layer.width >= 1.7) || layer.color === "faint") continue;
    for (const row of rowsShowing(layer.during, layer.starts.length)) {
      const end = Math.min(layer.starts[row + 1] ?? layer.x.length, layer.starts[row] + 400);
      for (let i = layer.starts[row] + 1; i < end && lines.length < 1500; i++) {
        lines.push([frame.x(layer.x[i - 1]), frame.y(layer.y[i - 1]), frame.x(layer.x[i]), frame.y(layer.y[i])]);
      }
    }
  }
  return lines;
}

function crosses([x0, y0, x1, y1], box) {
  const [from, to] = [Math.max(box.x, Math.min(x0, x1)), Math.min(box.x + box.width, Math.max(x0, x1))];
  if (!(from <= to)) return false;
  const [a, b] = x0 === x1 ? [y0, y1] : [from, to].map((x) => y0 + ((x - x0) * (y1 - y0)) / (x1 - x0));
  return Math.min(a, b) < box.y + box.height / 2 && Math.max(a, b) > box.y - box.height / 2;
}

/** The nearest free place for a box, trying each of `xs`. It will lie on a line sooner than stray far. */
function freePlace(box, xs, frame, { taken, lines }) {
  const [highest, lowest] = [frame.top + box.height / 2, frame.top + frame.height - box.height / 2];
  const wanted = Math.max(highest, Math.min(lowest, box.y));
  for (const [steps, avoided] of [
    [17, lines],
    [40, []],
  ]) {
    for (const x of xs) {
      for (let step = 0; step < steps; step++) {
        const tried = { ...box, x, y: wanted + (step % 2 ? 1 : -1) * Math.ceil(step / 2) * (box.height / 4) };
        const free = tried.y >= highest && tried.y <= lowest && !taken.some((other) => overlap(tried, other));
        if (free && !avoided.some((line) => crosses(line, tried))) return tried;
      }
    }
  }
  return null;
}

function paintLabels(pen, layer, frame, room) {
  const zoom = palette.zoom;
  for (const row of rowsShowing(layer.during, layer.text.length)) {
    if (!layer.text[row] || Number.isNaN(layer.x[row] + layer.y[row])) continue;
    const size = Math.min(layer.size * zoom, ofRow(layer.tall, row) * frame.height);
    const style = {
      size,
      bold: layer.bold,
      alpha: layer.alpha,
      color: colorOf(ofRow(layer.color, row)),
      halo: layer.halo && colorOf("paper"),
    };
    const text = fitted(layer.text[row], layer.tail?.[row] ?? "", style, ofRow(layer.fit, row) * frame.width);
    const [anchor, dx, width] = [frame.x(layer.x[row]), ofRow(layer.dx, row) * zoom, widthOf(text, style)];
    const before = { left: 0, center: 0.5, right: 1 }[layer.align];
    let box = {
      x: anchor + dx - before * width,
      y: frame.y(layer.y[row]) + ofRow(layer.dy, row) * zoom,
      width,
      height: 1.2 * style.size,
    };
    if (layer.avoid) {
      const [least, most] = [frame.left + 3, frame.left + frame.width - width - 3];
      const sides = layer.flip
        ? [box.x, anchor - dx - (1 - before) * width].filter((x) => least <= x && x <= most)
        : [];
      box = freePlace(box, sides.length ? sides : [Math.max(least, Math.min(most, box.x))], frame, room);
      if (!box) continue;
      room.taken.push(box);
    }
    pen.text(text, box.x, box.y, style);
  }
}
