// Which frame each dial is at, and which rows and words that lets through.

const dials = new Map(); // name -> { frame, count }

/** Several dials count as one. A toggle that the picture does not offer is on. */
function frameOf(follows) {
  if (typeof follows === "string") return dials.get(follows)?.frame ?? 1;
  let frame = 0;
  for (const name of follows) {
    const dial = dials.get(name);
    if (dial.frame < 0) return -1;
    frame = frame * dial.count + dial.frame;
  }
  return frame;
}

/** A style or a bound is one value for every row, or one value a row. */
const ofRow = (value, row) => (typeof value === "object" ? value[row] : value);

function rowsShowing(during, count) {
  const byRow = [];
  for (const { follows, first, last } of during) {
    const frame = frameOf(follows);
    if (typeof first === "object" || typeof last === "object") byRow.push([frame, first, last]);
    else if (frame < first || frame > last) return [];
  }
  const rows = [];
  next: for (let row = 0; row < count; row++) {
    for (let i = 0; i < byRow.length; i++) {
      const span = byRow[i];
      if (span[0] < ofRow(span[1], row) || span[0] > ofRow(span[2], row)) continue next;
    }
    rows.push(row);
  }
  return rows;
}

/** The HTML of a Text from picture/text.py. Python has escaped all that is not its own markup. */
function htmlOf(text) {
  if (typeof text === "string") return text;
  if (Array.isArray(text)) return text.map(htmlOf).join("");
  if (text.items)
    return rowsShowing(text.during, text.items.length)
      .map((row) => text.items[row])
      .join("");
  const frame = frameOf(text.follows);
  return htmlOf(
    (frame >= 0 && text.options[text.codes ? text.codes[frame] : frame]) || (frame < 0 ? text.otherwise : ""),
  );
}

/** The names of the dials that a layer depends on. */
function dialsOf(layer) {
  const follows = [layer.follows, layer.pointer, layer.slider, layer.versus?.follows];
  return [...follows, ...layer.during.map((span) => span.follows)].flat().filter(Boolean);
}
