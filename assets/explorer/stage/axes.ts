// The Bokeh plot under each canvas. It draws the axes, and its ranges and tools zoom and pan.

import { randomName } from "../dom.ts";
import type { Box, Frame, Zoom } from "../paint/frame.ts";
import type { Palette } from "../paint/palette.ts";
import type { Axis, Plot } from "../picture.ts";
import { type AxisModel, bokehLoaded, emptyPlot, type PlotView, type Range } from "./bokeh.ts";

/** Equal on all plots where it can be, so that stacked ones align. */
export function marginsFor({ x, y }: Plot, scale: number) {
  if (x.kind === "hidden" && y.kind === "hidden") return { left: 2, right: 2, top: 2, bottom: 2 };
  const [left, bottom] = [y.kind === "named" ? 104 : 64, x.kind === "hidden" ? 6 : x.label ? 42 : 24];
  return { left: left * scale, right: 12 * scale, top: 7 * scale, bottom: bottom * scale };
}

/** Bokeh's scale is always linear, so a log axis is given logarithms. */
const onScale = ({ kind }: Axis, value: number) => (kind === "log" ? Math.log(value) : value);

function rangeOf(axis: Axis, from: number, to: number) {
  const [low, high] = [onScale(axis, axis.low), onScale(axis, axis.high)];
  return { start: low + from * (high - low), end: low + to * (high - low) };
}

export class Axes {
  private readonly element: HTMLElement;
  private readonly palette: Palette;
  private readonly ready: Promise<PlotView | null>;
  private view?: PlotView;
  private key = "";
  private shown: Promise<Box | null> = Promise.resolve(null);
  private onRepaint = () => {};

  constructor(element: HTMLElement, { x, y }: Plot, palette: Palette) {
    this.element = element;
    this.palette = palette;
    element.style.visibility = "hidden";
    this.ready = bokehLoaded().then(async () => {
      if (this.key === "removed") return null;
      const [view] = (await Bokeh.embed.embed_item(emptyPlot(x.kind, y.kind, randomName()), element)).roots;
      view.repainted.connect(() => this.onRepaint());
      return view;
    });
  }

  /** Resolves to the frame that Bokeh settled on, which is smaller if long labels needed the room. Null if overtaken. */
  show(plot: Plot, frame: Frame, width: number, height: number): Promise<Box | null> {
    const key = JSON.stringify([
      ...[plot.x, plot.y].filter((axis) => axis.kind !== "hidden"),
      frame,
      width,
      height,
      this.palette.version,
    ]);
    if (key !== this.key) {
      this.key = key;
      this.shown = this.redraw(key, plot, frame, width, height);
    }
    return this.shown;
  }

  private async redraw(key: string, plot: Plot, frame: Frame, width: number, height: number): Promise<Box | null> {
    const view = await this.ready;
    if (!view || key !== this.key) return null;
    const [{ model }, [u0, u1, v0, v1], faint] = [view, frame.window, this.palette.colorOf("faint")];
    model.x_range.setv(rangeOf(plot.x, u0, u1));
    model.y_range.setv(rangeOf(plot.y, v0, v1));
    this.dress(model.below[0], model.x_range, plot.x, frame.width, false);
    this.dress(model.left[0], model.y_range, plot.y, frame.height, true);
    model.center[0].setv({ grid_line_color: faint, grid_line_alpha: 0.6 });
    model.setv({
      width,
      height,
      min_border_left: frame.left,
      min_border_top: frame.top,
      min_border_right: width - frame.left - frame.width,
      min_border_bottom: height - frame.top - frame.height,
      outline_line_color: plot.y.kind === "percent" ? null : faint,
    });
    // Not `view.ready`: Bokeh's throttle can drop a promise, and then that never resolves again.
    do {
      await new Promise<void>((resolve) => {
        const earlier = this.onRepaint;
        this.onRepaint = () => {
          this.onRepaint = () => {};
          earlier();
          resolve();
        };
        view.request_layout(true);
      });
      if (key !== this.key) return null;
    } while (Math.abs(view.bbox.width - width) > 1 || Math.abs(view.bbox.height - height) > 1);
    this.element.style.visibility = "";
    this.view = view;
    return view.frame.bbox;
  }

  private dress(model: AxisModel, { start, end }: Range, axis: Axis, length: number, isUpright: boolean): void {
    const [{ palette }, { scale }] = [this, this.palette];
    const plain = (text: string) => new model.axis_label.constructor({ text });
    const [name, type] = [palette.fitted(axis.label, { size: 13.5 * scale }, length), { size: 12 * scale }];
    if (axis.kind === "log" || axis.kind === "named") {
      const names = Object.entries(axis.ticks ?? {})
        .map(([at, text]) => ({ at: onScale(axis, Number(at)), text }))
        .filter(({ at }) => start <= at && at <= end)
        .sort((a, b) => a.at - b.at);
      const widest = Math.min(Math.max(...names.map(({ text }) => palette.widthOf(text, type))), 60 * scale);
      const each = isUpright ? 15 * scale : axis.kind === "log" ? 0.7 * widest : widest + 4;
      const kept = names.filter((_, i) => i % (Math.ceil((names.length * each) / length) || 1) === 0);
      const room = axis.kind === "log" ? Number.POSITIVE_INFINITY : isUpright ? 66 * scale : length / kept.length - 4;
      model.ticker.setv({ ticks: kept.map(({ at }) => at) });
      model.setv({
        major_label_overrides: new Map(kept.map(({ at, text }) => [at, plain(palette.cut(text, type, room))])),
      });
    } else if (axis.kind !== "hidden") {
      model.ticker.setv({
        desired_num_ticks: Math.max(3, Math.min(7, Math.round(length / ((isUpright ? 48 : 75) * scale)))),
      });
    }
    model.setv({
      visible: axis.kind !== "hidden",
      axis_label: model.axis_label.text === name.text ? model.axis_label : plain(name.text),
      axis_label_text_font: palette.font,
      axis_label_text_font_size: `${name.size}px`,
      axis_label_text_color: palette.colorOf("ink"),
      major_label_text_font: palette.font,
      major_label_text_font_size: `${type.size}px`,
      major_label_text_color: palette.colorOf("muted"),
      axis_line_color: palette.colorOf("edge"),
      major_tick_line_color: palette.colorOf("edge"),
    });
  }

  /** Pans by some pixels, and then zooms about a pixel. Returns where that leaves the ranges. */
  move(plot: Plot, [u0, u1, v0, v1]: Frame["window"], at: number[], closer: number, [dx, dy] = [0, 0]): Zoom | null {
    if (!this.view) return null;
    const { x_range, y_range } = this.view.model;
    const [[zoomTool, panTool], { left, top, width, height }] = [
      [...this.view.tool_views.values()],
      this.view.frame.bbox,
    ];
    x_range.setv(rangeOf(plot.x, u0, u1));
    y_range.setv(rangeOf(plot.y, v0, v1));
    for (const phase of ["_pan_start", "_pan", "_pan_end"] as const)
      panTool[phase]({ sx: left + width / 2, sy: top + height / 2, dx, dy });
    zoomTool.zoom(at[0], at[1], 1 - 1 / closer);
    this.key = ""; // the ranges may have overshot the window that comes of this
    const middle = ({ low, high }: Axis, { start, end }: Range) => ((start + end) / 2 - low) / (high - low);
    return [
      (plot.x.high - plot.x.low) / (x_range.end - x_range.start),
      middle(plot.x, x_range),
      middle(plot.y, y_range),
    ];
  }

  svg(): string | undefined {
    return this.view?.export("svg", false).ctx.get_serialized_svg(true);
  }

  async remove(): Promise<void> {
    this.key = "removed";
    const document = (await this.ready)?.model.document;
    this.onRepaint();
    if (!document) return;
    document.clear();
    Bokeh.documents.splice(Bokeh.documents.indexOf(document), 1);
  }
}
