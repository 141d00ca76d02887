// Text on a plot: fitted to its room, kept inside the frame, and clear of the labels before it.

const SMALLEST_TYPE = 9.5;

/** Shrinks the type, and then cuts the text, to fit a width. */
function fitted(text, tail, style, room) {
  const natural = widthOf(text + tail, style);
  if (natural <= room) return text + tail;
  if (!style.fixed) style.size = Math.max(Math.min(SMALLEST_TYPE * palette.zoom, style.size), (style.size * room) / natural - 0.01);
  if (widthOf(text + tail, style) <= room) return text + tail;
  const letters = [...text].slice(0, 200);
  while (letters.length > 1 && widthOf(letters.join("") + "…" + tail, style) > room) letters.pop();
  const whole = letters.join("") + (letters.length < text.length ? "…" : "") + tail;
  style.size *= Math.min(1, room / widthOf(whole, style));
  return whole;
}

const overlap = (a, b) => Math.abs(a.y - b.y) < (a.height + b.height) / 2 && a.x < b.x + b.width + 3 && b.x < a.x + a.width + 3;

function clearOf(taken, box, frame) {
  const [highest, lowest] = [frame.top + box.height / 2, frame.top + frame.height - box.height / 2];
  const wanted = Math.max(highest, Math.min(lowest, box.y));
  for (let step = 0; step < 40; step++) {
    box.y = wanted + (step % 2 ? 1 : -1) * Math.ceil(step / 2) * (box.height / 4);
    if (box.y >= highest && box.y <= lowest && !taken.some((other) => overlap(box, other))) return true;
  }
  return false;
}

function paintLabels(pen, layer, frame, taken) {
  const zoom = palette.zoom;
  for (const row of rowsShowing(layer.during, layer.text.length)) {
    if (!layer.text[row] || Number.isNaN(layer.x[row] + layer.y[row])) continue;
    const size = Math.min(layer.size * zoom, ofRow(layer.tall, row) * frame.height);
    const style = { size, bold: layer.bold, alpha: layer.alpha, color: colorOf(ofRow(layer.color, row)), halo: layer.halo && colorOf("paper") };
    const text = fitted(layer.text[row], layer.tail?.[row] ?? "", style, ofRow(layer.fit, row) * frame.width);
    const [anchor, dx, width] = [frame.x(layer.x[row]), ofRow(layer.dx, row) * zoom, widthOf(text, style)];
    const before = { left: 0, center: 0.5, right: 1 }[layer.align];
    const box = { x: anchor + dx - before * width, y: frame.y(layer.y[row]) + ofRow(layer.dy, row) * zoom, width, height: 1.2 * style.size };
    if (layer.avoid) {
      const [least, most] = [frame.left + 3, frame.left + frame.width - width - 3];
      if (layer.flip && (box.x < least || box.x > most)) box.x = anchor - dx - (1 - before) * width;
      box.x = Math.max(least, Math.min(most, box.x));
      if (!clearOf(taken, box, frame)) continue;
      taken.push(box);
    }
    pen.text(text, box.x, box.y, style);
  }
}
