// Mouse, touch and keyboard on a plot. A spot is { block, u, v }, in shares of the plot's frame.

const pointing = { hover: null, pinned: null, byKeyboard: false };
const KEYBOARD_STEP = 1 / 40;

function hotspotAt(spot) {
  for (const layer of spot?.block.hotspots ?? []) {
    const inside = (row) =>
      layer.x0[row] <= spot.u && spot.u <= layer.x1[row] && layer.y0[row] <= spot.v && spot.v <= layer.y1[row];
    const row = rowsShowing(layer.during, layer.frames.length).findLast(inside);
    if (row !== undefined) return { pointer: layer.pointer, frame: layer.frames[row], settings: layer.settings?.[row] };
  }
  return null;
}

/** A pointer follows the hover, or else a spot pinned in an export, or else rests where Python put it. */
function updatePointers() {
  const found = [pointing.hover, pointing.pinned].map(hotspotAt);
  for (const pointer of page.sheet.picture.pointers) {
    const hit = found.find((one) => one?.pointer === pointer.name);
    dials.get(pointer.name).frame = hit?.frame ?? pointer.rest[frameOf(pointer.follows)];
  }
}

/** An axis's value at a share of its length, to about a thousandth of that length. */
function valueAt({ low, high }, share) {
  const power = Math.floor(Math.log10((high - low) / 1000));
  const value = Math.round((low + share * (high - low)) / 10 ** power) * 10 ** power;
  return Number(value.toPrecision(15));
}

function scrubTo({ block, u, v }) {
  const { slider, x, y } = block.plot.scrub;
  const away = (frame) => Math.hypot((x[frame] - u) * block.frame.width, y ? (y[frame] - v) * block.frame.height : 0);
  const frames = page.sheet.picture.sliders.find((one) => one.name === slider).stops ?? [...x.keys()];
  moveSlider(
    slider,
    frames.reduce((best, frame) => (away(frame) < away(best) ? frame : best)),
  );
}

function choose(spot) {
  const { plot } = spot.block;
  const hit = hotspotAt(spot);
  if (LIVE && plot.pins) {
    pointing.hover = pointing.byKeyboard ? spot : null;
    return change({ [plot.pins]: `${valueAt(plot.x, spot.u)},${valueAt(plot.y, spot.v)}` });
  }
  if (hit?.settings && (LIVE || localPlan(hit.settings))) return change(hit.settings);
  const before = hotspotAt(pointing.pinned);
  pointing.pinned = hit && hit.frame !== before?.frame ? spot : null;
  showFrame();
}

/** The keyboard's crosshair, and the point being drawn. */
function cursorLayers(block) {
  const spot = pointing.hover;
  if (spot?.block !== block) return [];
  const mark = {
    type: "Marks",
    during: [],
    alpha: 1,
    x: [spot.u],
    y: [spot.v],
    color: "ink",
    shape: 5,
    size: 9,
    hollow: true,
    width: 1.5,
  };
  return [
    ...(pointing.byKeyboard && (block.plot.pins || block.plot.handles) ? [mark] : []),
    ...(LIVE ? drawingLayers(block, mark) : []),
  ];
}

function hoverAt(spot, byKeyboard = false) {
  const block = (spot ?? pointing.hover)?.block;
  const hadCursor = pointing.byKeyboard || (LIVE && drawing.on);
  Object.assign(pointing, { hover: spot, byKeyboard });
  showFrame();
  if (hadCursor || byKeyboard) block?.paint(true);
}

/** Arrow keys move freely on a plane, and from one hotspot to the next elsewhere. */
function spotAfterKey(block, { key, shiftKey }) {
  const [du, dv] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
  const from = pointing.hover?.block === block ? pointing.hover : null;
  const [layer] = block.hotspots;
  if (block.plot.pins || block.plot.handles || !layer) {
    const step = KEYBOARD_STEP * (shiftKey ? 0.2 : 1);
    const within = (share) => Math.max(0, Math.min(1, share));
    return from ? { block, u: within(from.u + du * step), v: within(from.v + dv * step) } : { block, u: 0.5, v: 0.5 };
  }
  const centre = (row) => ({ block, u: (layer.x0[row] + layer.x1[row]) / 2, v: (layer.y0[row] + layer.y1[row]) / 2 });
  const spots = rowsShowing(layer.during, layer.frames.length).map(centre);
  const place = spots.findIndex((spot) => spot.u === from?.u && spot.v === from?.v);
  return spots.at(place < 0 ? 0 : (place + du - dv) % spots.length);
}

function listenForPointing(block) {
  const { canvas } = block;
  const spotOf = ({ offsetX, offsetY }) => ({
    block,
    u: (offsetX - block.frame.left) / block.frame.width,
    v: 1 - (offsetY - block.frame.top) / block.frame.height,
  });
  const inside = ({ u, v }) => u >= 0 && u <= 1 && v >= 0 && v <= 1;
  const isDrawing = () => LIVE && drawing.on && block.plot.handles;
  let pressed = false;
  const move = (event) => {
    const spot = spotOf(event);
    canvas.style.cursor =
      isDrawing() || block.plot.pins ? "crosshair" : block.plot.scrub ? "ew-resize" : hotspotAt(spot) ? "pointer" : "";
    if (pressed && block.plot.scrub && !isDrawing()) scrubTo(spot);
    else hoverAt(inside(spot) ? spot : null);
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.button || !inside(spotOf(event))) return;
    pressed = true;
    canvas.setPointerCapture(event.pointerId);
    if (isDrawing()) startStroke(spotOf(event));
    if (event.pointerType === "mouse" || !block.plot.scrub) move(event); // a finger may be starting to scroll
  });
  canvas.addEventListener("pointermove", (event) => block.frame && move(event));
  canvas.addEventListener("pointerup", (event) => {
    const spot = spotOf(event);
    if (pressed && isDrawing()) endStroke(inside(spot) ? spot : null);
    else if (pressed && block.plot.scrub) scrubTo(spot);
    else if (pressed && inside(spot)) choose(spot);
    pressed = false;
  });
  for (const name of ["pointerleave", "pointercancel", "blur"]) {
    canvas.addEventListener(name, () => {
      pressed = false;
      if (pointing.hover?.block === block) hoverAt(null);
    });
  }
  canvas.addEventListener("keydown", (event) => {
    const here = pointing.hover?.block === block ? pointing.hover : { block, u: 0.5, v: 0.5 };
    if (event.key.startsWith("Arrow")) hoverAt(spotAfterKey(block, event), true);
    else if (isDrawing() && (event.key === "Enter" || event.key === "Delete")) strokeByKey(here, event.key);
    else if (event.key === "Enter") choose(here);
    else return;
    event.preventDefault();
    event.stopPropagation();
  });
}
