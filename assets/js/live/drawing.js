// Adding, moving, relabelling and deleting points. Each stroke becomes one step of datasets/edits.py.

const TOOLS = { add: "Add", move: "Move", label: "Relabel", delete: "Delete" };
const GRAB_PIXELS = 14;
const STILL_PIXELS = 4;

const drawing = { on: false, tool: "add", className: null, held: null, wasBlank: false };

function showDrawingTools(sheet) {
  const canDraw = sheet.picture.blocks.some((block) => block.handles);
  const isBlank = sheet.data_name === "blank";
  drawing.on = canDraw && (drawing.on || (isBlank && !drawing.wasBlank && !sheet.edits));
  drawing.wasBlank = isBlank;
  const setOn = (on) => () => [(drawing.on = on), showDrawingTools(page.sheet)];
  Object.assign(byId("start-drawing"), {
    hidden: !canDraw,
    ariaPressed: String(drawing.on),
    onclick: setOn(!drawing.on),
  });
  byId("drawing").hidden = !drawing.on;
  for (const { canvas, plot } of plotBlocks()) canvas.style.touchAction = drawing.on && plot.handles ? "none" : "";
  if (!drawing.on) return;

  const classes = [...sheet.classes];
  const names = classes.map(([name]) => name);
  const fresh = freshClassName(names);
  if (drawing.className !== fresh && !names.includes(drawing.className)) drawing.className = names[0];
  const pick = (part, value, label) =>
    button(label, () => [(drawing[part] = value), showDrawingTools(page.sheet)], {
      "aria-pressed": String(drawing[part] === value),
    });
  refill(byId("drawing"), [
    el(
      "span",
      { class: "segments" },
      Object.entries(TOOLS).map(([tool, label]) => pick("tool", tool, label)),
    ),
    classes.map(([name, shown], number) => pick("className", name, [el("i", { class: `glyph c${number}` }), shown])),
    classes.length < MOST_CLASSES && pick("className", fresh, "New class"),
    button("Undo", () => edit("undo"), { disabled: !sheet.edits }),
    button("Reset", () => change({ edits: "" }), { disabled: !sheet.edits }),
    !isBlank && button("Empty plane", () => change({ data: "blank" })),
    button("Done", setOn(false)),
  ]);
}

/** A name that sorts last, so that the other classes keep their colours. */
function freshClassName(names) {
  const last = names.at(-1) ?? "@";
  if (names.length && names.every((name) => !Number.isNaN(Number(name)))) return String(Math.floor(Number(last)) + 1);
  return /^[@-Y]$/.test(last) ? String.fromCharCode(last.charCodeAt(0) + 1) : `${last}+`;
}

const edit = (step) => askToChange({ edit: step });

function pixelsBetween({ block, u, v }, otherU, otherV) {
  return Math.hypot((otherU - u) * block.frame.width, (otherV - v) * block.frame.height);
}

/** The id of the nearest point within reach. */
function pointNear(spot) {
  const { x, y, ids } = spot.block.plot.handles;
  let [nearest, reach] = [null, GRAB_PIXELS * palette.zoom];
  ids.forEach((id, i) => {
    const away = pixelsBetween(spot, x[i], y[i]);
    if (away <= reach) [nearest, reach] = [id, away];
  });
  return nearest;
}

function valuesAt({ block: { plot }, u, v }) {
  const values = [valueAt(plot.x, u), valueAt(plot.y, v)];
  return Object.fromEntries(plot.handles.features.map((name, axis) => [name, values[axis]]));
}

function startStroke(spot) {
  drawing.held = { from: spot, id: pointNear(spot) };
}

/** A drag moves a point whatever the tool. A click does what the tool says. */
function endStroke(spot) {
  const { from, id } = drawing.held ?? {};
  drawing.held = null;
  if (!spot || !from) return;
  const dragged = pixelsBetween(spot, from.u, from.v) > (pointing.byKeyboard ? 0 : STILL_PIXELS);
  if (dragged && id !== null) edit(["move", id, valuesAt(spot)]);
  else if (drawing.tool === "add")
    edit(["add", { ...spot.block.plot.handles.elsewhere, ...valuesAt(spot) }, drawing.className]);
  else if (id !== null && drawing.tool === "label") edit(["label", id, drawing.className]);
  else if (id !== null && drawing.tool === "delete") edit(["delete", id]);
}

/** Enter is a click. With the Move tool, one Enter picks a point up and the next puts it down. */
function strokeByKey(spot, key) {
  if (key === "Delete") return pointNear(spot) !== null && edit(["delete", pointNear(spot)]);
  if (drawing.held?.id != null) return endStroke(spot);
  startStroke(spot);
  if (drawing.tool !== "move") endStroke(spot);
  spot.block.paint(true);
}

/** A line from where a held point was to where it would go. */
function drawingLayers(block, cursor) {
  if (drawing.held?.id == null || drawing.held.from.block !== block) return [];
  const { u, v } = drawing.held.from;
  const trail = {
    type: "Paths",
    during: [],
    alpha: 1,
    color: "ink",
    width: 1.5,
    dash: [3, 3],
    fill: 0,
    starts: [0],
    x: [u, ...cursor.x],
    y: [v, ...cursor.y],
  };
  return [trail, { ...cursor, shape: 0, size: 7, width: 2.5 }];
}

function listenToDrawingKeys() {
  document.addEventListener("keydown", (event) => {
    if (
      !drawing.on ||
      event.key !== "z" ||
      !(event.ctrlKey || event.metaKey) ||
      event.target.matches("input[type=text], textarea")
    )
      return;
    event.preventDefault();
    edit("undo");
  });
}
