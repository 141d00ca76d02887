// Two ways to put the same strokes down: on a canvas, and as SVG for a slide.

const fontOf = ({ size, bold }) => `${bold ? 700 : 400} ${size}px ${palette.font}`;
const ruler = document.createElement("canvas").getContext("2d");
const textWidths = new Map();

function widthOf(text, style) {
  const key = (style.bold ? "b" : "n") + text;
  if (!textWidths.has(key)) {
    if (textWidths.size > 20000) textWidths.clear();
    ruler.font = fontOf({ size: 100, bold: style.bold });
    textWidths.set(key, ruler.measureText(text).width / 100);
  }
  return textWidths.get(key) * style.size;
}

class CanvasPen {
  constructor(context) {
    this.context = context;
  }

  /** `trace` gets something with moveTo, lineTo, arc, roundRect and closePath. */
  path(trace, { color, fill = 0, width = 0, alpha = 1, dash = [], edge = color, holes = false }) {
    const context = this.context;
    context.beginPath();
    trace(context);
    if (fill) {
      context.globalAlpha = fill * alpha;
      context.fillStyle = color;
      context.fill(holes ? "evenodd" : "nonzero");
    }
    if (width) {
      context.globalAlpha = alpha;
      context.strokeStyle = edge;
      context.lineWidth = width;
      context.lineJoin = "bevel";
      context.setLineDash(dash);
      context.stroke();
    }
  }

  /** Each is [left, top, right, bottom]. On whole pixels they need no smoothing, which is most of a path's cost. */
  rectangles(list, color, alpha) {
    const [context, pixel] = [this.context, 1 / devicePixelRatio];
    const snapped = (at) => Math.round(at / pixel) * pixel;
    Object.assign(context, { fillStyle: color, globalAlpha: alpha });
    for (const [left, top, right, bottom] of list) {
      context.fillRect(snapped(left), snapped(top), snapped(right) - snapped(left), snapped(bottom) - snapped(top));
    }
  }

  text(text, x, y, style) {
    const context = this.context;
    Object.assign(context, { globalAlpha: style.alpha ?? 1, font: fontOf(style), textBaseline: "middle" });
    if (style.halo) {
      Object.assign(context, { strokeStyle: style.halo, lineWidth: style.size / 3.5, lineJoin: "round" });
      context.setLineDash([]);
      context.strokeText(text, x, y);
    }
    context.fillStyle = style.color;
    context.fillText(text, x, y);
  }

  image(canvas, { left, top, width, height }) {
    this.context.globalAlpha = 1;
    this.context.drawImage(canvas, left, top, width, height);
  }

  clipped({ left, top, width, height }, draw) {
    this.context.save();
    this.context.beginPath();
    this.context.rect(left, top, width, height);
    this.context.clip();
    draw();
    this.context.restore();
  }
}

class SvgPen {
  constructor(parent) {
    this.parent = parent;
  }

  add(tag, attributes) {
    const element = this.parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  path(trace, { color, fill = 0, width = 0, alpha = 1, dash = [], edge = color, holes = false }) {
    let d = "";
    const put = (command, ...numbers) => (d += command + numbers.map((n) => +n.toFixed(2)).join(" "));
    const corner = (r, dx, dy) => r && put("a", r, r, 0, 0, 1, dx, dy);
    trace({
      moveTo: (x, y) => put("M", x, y),
      lineTo: (x, y) => put("L", x, y),
      closePath: () => put("Z"),
      arc: (_x, _y, r) => [corner(r, -2 * r, 0), corner(r, 2 * r, 0)],
      roundRect(x, y, w, h, radius) {
        const r = Math.min(radius, w / 2, h / 2);
        (put("M", x + r, y), put("h", w - 2 * r), corner(r, r, r), put("v", h - 2 * r), corner(r, -r, r));
        (put("h", 2 * r - w), corner(r, -r, -r), put("v", 2 * r - h), corner(r, r, -r), put("Z"));
      },
    });
    const inside = { fill: fill ? color : "none", "fill-opacity": fill, "fill-rule": holes ? "evenodd" : "nonzero" };
    const outline = width ? { stroke: edge, "stroke-width": width, "stroke-linejoin": "bevel" } : {};
    this.add("path", { d, opacity: alpha, ...inside, ...outline, "stroke-dasharray": dash.join(" ") || "none" });
  }

  rectangles(list, color, alpha) {
    this.path(
      (path) => list.forEach(([left, top, right, bottom]) => path.roundRect(left, top, right - left, bottom - top, 0)),
      { color, fill: alpha },
    );
  }

  text(text, x, y, style) {
    const font = { "font-family": palette.font, "font-size": style.size, "font-weight": style.bold ? 700 : 400 };
    const halo = style.halo
      ? { stroke: style.halo, "stroke-width": style.size / 3.5, "stroke-linejoin": "round", "paint-order": "stroke" }
      : {};
    this.add("text", { x, y: y + 0.35 * style.size, fill: style.color, ...font, ...halo }).textContent = text;
  }

  image(canvas, { left, top, width, height }) {
    this.add("image", { x: left, y: top, width, height, preserveAspectRatio: "none", href: canvas.toDataURL() });
  }

  clipped({ left, top, width, height }, draw) {
    const outer = this.parent;
    this.parent = this.add("svg", { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` });
    draw();
    this.parent = outer;
  }
}
