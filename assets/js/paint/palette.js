// Colours come from the style sheet, and marker shapes from here, for the canvas and the page alike.

const MOST_CLASSES = 20;
const polygon = (corners, turn, radius = () => 1.3) =>
  Array.from({ length: corners }, (_, i) => {
    const angle = (2 * Math.PI * i) / corners + turn;
    return [radius(i) * Math.sin(angle), -radius(i) * Math.cos(angle)];
  });
const cross = (turn) =>
  [0, 1, 2, 3].flatMap((arm) => {
    const [sin, cos] = [Math.sin(turn + (arm * Math.PI) / 2), Math.cos(turn + (arm * Math.PI) / 2)];
    return [
      [-0.42, -1.22],
      [0.42, -1.22],
      [0.42, -0.42],
    ].map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  });
const SHAPES = [
  null, // a circle
  polygon(3, 0, () => 1.4),
  polygon(4, Math.PI / 4, () => 1.25),
  polygon(4, 0),
  polygon(3, Math.PI, () => 1.4),
  cross(0),
  polygon(10, 0, (i) => (i % 2 ? 0.65 : 1.45)),
  cross(Math.PI / 4),
  polygon(3, Math.PI / 2, () => 1.4),
  [
    [-1, -1],
    [1, -1],
    [0.25, 0],
    [1, 1],
    [-1, 1],
    [-0.25, 0],
  ],
];
const shapeOf = (number) => SHAPES[number % SHAPES.length];

const palette = { colors: new Map(), font: "", zoom: 1, version: 0 };

/** Call after anything that changes the theme or the size of type. */
function readPalette() {
  palette.colors.clear();
  palette.font = getComputedStyle(document.body).fontFamily;
  palette.zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 15;
  palette.version++;
}

/** A name from the style sheet, or a class number. */
function colorOf(name) {
  if (!palette.colors.has(name)) {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.cssText = `display:none;color:var(--${typeof name === "number" ? "c" + (name % MOST_CLASSES) : name})`;
    palette.colors.set(name, getComputedStyle(probe).color);
    probe.remove();
  }
  return palette.colors.get(name);
}

const rgbOf = (name) =>
  colorOf(name)
    .match(/[\d.]+/g)
    .slice(0, 3)
    .map(Number);

function classStyles() {
  return Array.from({ length: MOST_CLASSES }, (_, number) => {
    const corners = shapeOf(number)?.map(([x, y]) => `${50 + 41 * x}% ${52 + 41 * y}%`);
    const outline = corners ? `polygon(${corners})` : "circle(45%)";
    return `.c${number}{--class:var(--c${number})}.glyph.c${number}{clip-path:${outline}}`;
  }).join("");
}
