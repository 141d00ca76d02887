// The picture as it stands, as SVG or PNG for a slide.

import { el, saveFile } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Palette } from "../paint/palette.ts";
import { SVG, SvgPen } from "../paint/pens.ts";
import { traceMark } from "../paint/shapes.ts";

const PARTS = "#title, #sentence, .slider output, #stage, #legend, #notes";
const LEFT_OUT = ".unseen, .hint, select, input, textarea, .drop, button:not(li > button, .tile), .frame";
// XML allows no other characters, not even as references.
const NOT_XML = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** Waits for changes that are on their way, unless the connection is what they wait for. */
export function savePicture(lab: Explorer, kind: "png" | "svg"): void {
  lab.whenSettled(async () => {
    if (lab.line.status === "up") await lab.stages.finish();
    // What is for the author alone is taken off the page for the moment, so that it leaves no gap either.
    lab.root.classList.add("saving");
    lab.stage.layOut();
    await Promise.all(lab.stage.plots.map((block) => block.settled));
    const [svg, name] = [snapshot(lab), `boundary-lab-${lab.store.screen.view}.${kind}`];
    lab.root.classList.remove("saving");
    saveFile(name, kind === "svg" ? new Blob([svg], { type: "image/svg+xml" }) : await asPng(svg));
  });
}

async function asPng(svg: string): Promise<Blob> {
  const image = el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.width, 2 * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function snapshot({ main, palette, stage }: Explorer): string {
  const { x, y, width, height } = main.getBoundingClientRect();
  const svg = document.createElementNS(SVG, "svg");
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` }))
    svg.setAttribute(name, String(value));
  const shifted = (left: number, top: number) =>
    new SvgPen(svg, palette).add("g", { transform: `translate(${left - x} ${top - y})` });
  const pen = new SvgPen(shifted(0, 0), palette);
  pen.rectangles([[x, y, x + width, y + height]], palette.colorOf("paper"), 1);
  for (const block of stage.plots.filter(({ holder }) => isShown(holder))) {
    const box = block.holder.getBoundingClientRect();
    const group = shifted(box.x, box.y);
    const axes = new DOMParser().parseFromString(block.axes.svg()?.replace(NOT_XML, "") ?? "<svg/>", "image/svg+xml");
    // Bokeh writes each text a second time, as an outline that is not meant to show.
    for (const outline of axes.querySelectorAll("text[fill=none]")) outline.remove();
    group.append(...axes.documentElement.children);
    block.paintWith(new SvgPen(group, palette));
  }
  for (const part of main.querySelectorAll<HTMLElement>(PARTS)) {
    drawMarks(pen, palette, part);
    writeText(pen, palette, part);
  }
  return new XMLSerializer().serializeToString(svg).replace(NOT_XML, "");
}

const isShown = (element: Element) => element.checkVisibility({ visibilityProperty: true });

/** The part of the page in which an element can be seen, after all that clips it. */
function visibleBox(element: Element, part: Element) {
  let [top, right, bottom] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let outer: Element | null = element; outer && part.contains(outer); outer = outer.parentElement) {
    if (getComputedStyle(outer).overflowX === "visible") continue;
    const box = outer.getBoundingClientRect();
    [top, right, bottom] = [Math.max(top, box.top), Math.min(right, box.right), Math.min(bottom, box.bottom)];
  }
  return {
    right,
    holds: (box: DOMRect) => box.width > 0 && box.left < right && box.top >= top - 4 && box.bottom <= bottom + 4,
  };
}

function drawMarks(pen: SvgPen, palette: Palette, part: HTMLElement): void {
  const classOf = (mark: Element) => Number(mark.getAttribute("class")?.match(/\bc(\d+)/)?.[1]);
  for (const mark of part.querySelectorAll(".glyph, .key, .bar i, .thumbnail")) {
    const box = mark.getBoundingClientRect();
    if (!isShown(mark) || mark.closest(LEFT_OUT) || !visibleBox(mark, part).holds(box)) continue;
    const [x, y, number] = [box.x + box.width / 2, box.y + box.height / 2, classOf(mark)];
    const outline = {
      color: getComputedStyle(mark).borderTopColor,
      width: 1.5,
      dash: mark.matches(".dashed, .hatched") ? [4, 3] : [],
    };
    if (mark.matches(".glyph"))
      pen.path((path) => traceMark(path, x, y, box.width * 0.41, number), { color: palette.colorOf(number), fill: 1 });
    else if (mark.matches(".ring, .hollow")) pen.path((path) => traceMark(path, x, y, box.width / 2, 0), outline);
    else if (mark.matches(".key")) pen.path((path) => [path.moveTo(box.left, y), path.lineTo(box.right, y)], outline);
    else if (mark.matches("i"))
      pen.rectangles([[box.left, box.top, box.right, box.bottom]], palette.colorOf(number), 1);
    for (const dots of mark.querySelectorAll("path")) {
      const [unit, shape] = [box.width / 100, dots.matches(".square") ? 2 : 0];
      const spots = [...(dots.getAttribute("d") ?? "").matchAll(/M(\d+) (\d+)/g)];
      const color = palette.colorOf(classOf(dots));
      pen.path(
        (path) => spots.map(([, u, v]) => traceMark(path, box.x + +u * unit, box.y + +v * unit, 2.1 * unit, shape)),
        { color, fill: 1 },
      );
    }
  }
}

/** Each line of each piece of text, where the browser set it and cut off where the browser cut it. */
function writeText(pen: SvgPen, palette: Palette, part: HTMLElement): void {
  const [walker, range] = [document.createTreeWalker(part, NodeFilter.SHOW_TEXT), document.createRange()];
  while (walker.nextNode()) {
    const node = walker.currentNode as CharacterData;
    const parent = node.parentElement as HTMLElement;
    if (parent.closest(LEFT_OUT) || !isShown(parent)) continue;
    const [visible, { fontSize, fontWeight, color }] = [visibleBox(parent, part), getComputedStyle(parent)];
    const lines: { box: DOMRect; text: string }[] = [];
    // Letter by letter, since a long name can break anywhere.
    for (const letter of node.data.matchAll(/\S\s*/gu)) {
      range.setStart(node, letter.index);
      range.setEnd(node, letter.index + letter[0].trim().length);
      const [box, last] = [range.getBoundingClientRect(), lines.at(-1)];
      if (last && (Math.abs(last.box.y - box.y) < 3 || !box.width)) last.text += letter[0];
      else lines.push({ box, text: letter[0] });
    }
    const style = { size: Number.parseFloat(fontSize), bold: Number(fontWeight) >= 600, color };
    for (const { box, text } of lines.filter((line) => visible.holds(line.box))) {
      pen.text(
        palette.cut(text.trim().replace(/\s+/g, " "), style, visible.right - box.x + 4),
        box.x,
        box.y + box.height / 2,
        style,
      );
    }
  }
}
