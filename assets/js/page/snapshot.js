// The picture as it stands, as SVG or PNG for a slide.

const NOT_IN_A_SNAPSHOT =
  ".unseen, .hint, select, input, textarea, .drop, button:not(li > button, .tile), [data-area] .frame";

function snapshot() {
  const origin = document.querySelector("main").getBoundingClientRect();
  const parts = ["title", "sentence", "stage", "legend", "notes"]
    .map(byId)
    .concat([...document.querySelectorAll(".slider output")]);
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  for (const [name, value] of Object.entries({
    width: origin.width,
    height: origin.height,
    viewBox: `${origin.x} ${origin.y} ${origin.width} ${origin.height}`,
  })) {
    svg.setAttribute(name, value);
  }
  const pen = new SvgPen(svg);
  const fillBox = ({ x, y, width, height }, color) =>
    pen.path((path) => path.roundRect(x, y, width, height, 0), { color, fill: 1 });
  fillBox(origin, colorOf("paper"));
  for (const block of plotBlocks()) {
    const { x, y } = block.holder.getBoundingClientRect();
    const group = pen.add("g", { transform: `translate(${x} ${y})` });
    if (block.axes) group.append(new DOMParser().parseFromString(block.axes.svg(), "image/svg+xml").documentElement);
    paintLayers(new SvgPen(group), block.plot.layers, block.frame);
  }
  for (const part of parts) {
    for (const mark of part.querySelectorAll(".glyph, .key, .bar i")) {
      const box = mark.getBoundingClientRect();
      const [x, y, style] = [box.x + box.width / 2, box.y + box.height / 2, getComputedStyle(mark)];
      const number = Number(mark.className.match(/c(\d+)/)?.[1]);
      const outline = {
        color: style.borderTopColor,
        width: 1.5,
        dash: mark.matches(".dashed, .hatched") ? [4, 3] : [],
      };
      if (mark.matches(".glyph"))
        pen.path((path) => traceMark(path, x, y, box.width * 0.41, number), { color: colorOf(number), fill: 1 });
      else if (mark.matches(".ring, .hollow")) pen.path((path) => traceMark(path, x, y, box.width / 2, 0), outline);
      else if (mark.matches(".key")) pen.path((path) => [path.moveTo(box.left, y), path.lineTo(box.right, y)], outline);
      else fillBox(box, colorOf(number));
    }
    writeText(pen, part);
  }
  return new XMLSerializer().serializeToString(svg);
}

/** Each line of each piece of text, where the browser set it. */
function writeText(pen, part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(NOT_IN_A_SNAPSHOT)) continue;
    const visible = (node.parentElement.closest(".card") ?? part).getBoundingClientRect();
    const { fontSize, fontWeight, color } = getComputedStyle(node.parentElement);
    const lines = [];
    for (const word of node.data.matchAll(/\S+/g)) {
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const box = range.getBoundingClientRect();
      if (lines.at(-1)?.box.y === box.y) lines.at(-1).text += ` ${word[0]}`;
      else if (box.width && box.top >= visible.top - 4 && box.bottom <= visible.bottom + 4)
        lines.push({ box, text: word[0] });
    }
    for (const { box, text } of lines)
      pen.text(text, box.x, box.y + box.height / 2, { size: parseFloat(fontSize), bold: fontWeight >= 600, color });
  }
}

function saveSvg() {
  saveFile(`boundary-lab-${page.sheet.view}.svg`, new Blob([snapshot()], { type: "image/svg+xml" }));
}

async function savePng() {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(snapshot())}` });
  await image.decode();
  const canvas = el("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => saveFile(`boundary-lab-${page.sheet.view}.png`, blob));
}
