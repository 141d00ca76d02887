// The still axes under a plot: one of Bokeh's plots from plots/axes.py, given its ranges and its look.

const bokehLoaded = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
let plotsEmbedded = 0;

const tickStyle = () => ({ size: 12 * palette.zoom });

/** The room that the axes need round a frame. Equal on all plots where it can be, so that stacked ones align. */
function marginsFor({ x, y }) {
  const zoom = palette.zoom;
  if (x.kind === "hidden" && y.kind === "hidden") return { left: 2, right: 2, top: 2, bottom: 2 };
  const left = y.kind === "named" ? 104 : 64;
  return {
    left: left * zoom,
    right: 12 * zoom,
    top: 7 * zoom,
    bottom: (x.kind === "hidden" ? 6 : x.label ? 42 : 24) * zoom,
  };
}

class Axes {
  constructor(element, json) {
    this.element = element;
    this.ready = bokehLoaded.then(async () => {
      // Bokeh tells models apart by id, and several plots come from one template.
      const item = JSON.parse(json.replace(/"(p\d+)"/g, `"$1-${++plotsEmbedded}"`));
      element.style.visibility = "hidden";
      [this.view] = (await Bokeh.embed.embed_item(item, element)).roots;
      this.view.repainted.connect(() => this.onRepaint?.());
    });
  }

  /** Resolves to the frame that Bokeh settled on, which is smaller if long labels needed the room. */
  show(plot, frame, width, height) {
    const key = JSON.stringify([plot.x, plot.y, frame, width, height, palette.version]);
    if (key !== this.key) Object.assign(this, { key, shown: this.redraw(plot, frame, width, height) });
    return this.shown;
  }

  async redraw(plot, frame, width, height) {
    const turn = (this.turn = {});
    await this.ready;
    if (turn !== this.turn || this.removed) return null;
    const model = this.view.model;
    const [right, bottom] = [width - frame.left - frame.width, height - frame.top - frame.height];
    const border = {
      min_border_left: frame.left,
      min_border_top: frame.top,
      min_border_right: right,
      min_border_bottom: bottom,
    };
    this.dress(model.below[0], model.x_range, plot.x, frame.width, 75);
    this.dress(model.left[0], model.y_range, plot.y, frame.height, 48, 66 * palette.zoom);
    model.center[0].setv({ grid_line_color: colorOf("faint"), grid_line_alpha: 0.6 });
    model.setv({ width, height, ...border, outline_line_color: plot.y.kind === "percent" ? null : colorOf("faint") });
    // Not `view.ready`: Bokeh's throttle can drop a promise, and then that never resolves again.
    do {
      await new Promise((resolve) => {
        this.onRepaint?.();
        this.onRepaint = resolve;
        this.view.request_layout(true);
      });
      if (turn !== this.turn || this.removed) return null;
    } while (Math.abs(this.view.bbox.width - width) > 1 || Math.abs(this.view.bbox.height - height) > 1);
    this.element.style.visibility = "";
    const box = this.view.frame.bbox;
    return frameAt(box.left, box.top, box.width, box.height);
  }

  dress(axis, range, { low, high, label, kind, ticks }, length, spacing, room) {
    const plain = (text) => new axis.axis_label.constructor({ text });
    const [zoom, muted, edge] = [palette.zoom, colorOf("muted"), colorOf("edge")];
    const nameStyle = { size: 13.5 * zoom };
    const name = fitted(label, "", nameStyle, length);
    range.setv({ start: low, end: high });
    if (kind === "log" || kind === "named") {
      const names = Object.entries(ticks ?? {})
        .map(([at, text]) => [Number(at), text])
        .sort(([a], [b]) => a - b);
      const widest = Math.min(Math.max(...names.map(([, text]) => widthOf(text, tickStyle()))), 60 * zoom);
      const every =
        Math.ceil((names.length * (room ? 15 * zoom : kind === "log" ? 0.7 * widest : widest + 4)) / length) || 1;
      const kept = names.filter((_, i) => i % every === 0);
      const cut = (text) =>
        kind === "log" ? text : fitted(text, "", { ...tickStyle(), fixed: true }, room ?? length / kept.length - 4);
      axis.ticker.ticks = kept.map(([at]) => at);
      axis.major_label_overrides = new Map(kept.map(([at, text]) => [at, plain(cut(text))]));
    } else if (kind !== "hidden") {
      axis.ticker.desired_num_ticks = Math.max(3, Math.min(7, Math.round(length / (spacing * zoom))));
    }
    axis.setv({
      visible: kind !== "hidden",
      axis_label: axis.axis_label.text === name ? axis.axis_label : plain(name),
      axis_label_text_font: palette.font,
      axis_label_text_font_size: `${nameStyle.size}px`,
      axis_label_text_color: colorOf("ink"),
      major_label_text_font: palette.font,
      major_label_text_font_size: `${tickStyle().size}px`,
      major_label_text_color: muted,
      axis_line_color: edge,
      major_tick_line_color: edge,
    });
  }

  svg() {
    return this.view.export("svg", false).ctx.get_serialized_svg(true);
  }

  async remove() {
    this.removed = true;
    await this.ready;
    const document_ = this.view.model.document;
    document_.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(document_), 1);
  }
}
