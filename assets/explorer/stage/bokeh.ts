// The little of BokehJS that the explorer uses, and the one empty plot that it asks for.

import type { Box } from "../paint/frame.ts";
import type { Axis } from "../picture.ts";

type Signal = { connect(listener: () => void): void };
type Model = { setv(values: Record<string, unknown>): void };
export type Range = Model & { start: number; end: number };
export type AxisModel = Model & {
  ticker: Model;
  axis_label: { text: string; constructor: new (about: object) => object };
};
export type Gesture = { sx: number; sy: number; dx: number; dy: number };
type ZoomTool = { zoom(sx: number, sy: number, delta: number): void };
type PanTool = Record<"_pan_start" | "_pan" | "_pan_end", (gesture: Gesture) => void>;
export type Wire = { request: string; reply: string; properties: { reply: { change: Signal } } };
export type BokehDocument = {
  is_idle: boolean;
  clear(): void;
  get_model_by_name(name: string): Wire | null;
  on_event(name: string, listener: () => void): void;
};
export type PlotView = {
  model: Model &
    Record<"x_range" | "y_range", Range> &
    Record<"below" | "left", AxisModel[]> & { center: Model[]; document: BokehDocument };
  tool_views: { values(): Iterable<ZoomTool & PanTool> };
  bbox: Box;
  frame: { bbox: Box };
  repainted: Signal;
  request_layout(force: boolean): void;
  export(type: "svg", hidpi: boolean): { ctx: { get_serialized_svg(fixEntities: boolean): string } };
};

declare global {
  const Bokeh: {
    version: string;
    documents: BokehDocument[];
    embed: { embed_item(item: object, element: HTMLElement): Promise<{ roots: PlotView[] }> };
  };
}

export const BOKEH_LOADED = "boundary-lab-bokeh";

/** On a page, Bokeh's script comes after the first picture. A host that loads it later still sends this event. */
export async function bokehLoaded(): Promise<void> {
  while (!("Bokeh" in globalThis && Bokeh.embed))
    await new Promise((loaded) => {
      for (const name of ["DOMContentLoaded", BOKEH_LOADED]) document.addEventListener(name, loaded, { once: true });
    });
}

/** For `embed_item`. Bokeh tells models apart by id, so each plot has its own prefix. */
export function emptyPlot(xKind: Axis["kind"], yKind: Axis["kind"], prefix: string): object {
  let made = 0;
  const model = (name: string, attributes: object = {}) => ({
    type: "object",
    name,
    id: `${prefix}-${made++}`,
    attributes,
  });
  const axis = (kind: Axis["kind"]) =>
    model("LinearAxis", {
      // PlainText keeps Bokeh from reading $$ in a user's column name as TeX.
      axis_label: model("PlainText", { text: "" }),
      axis_label_text_font_style: "normal",
      axis_label_standoff: 4,
      minor_tick_line_color: null,
      major_tick_in: 0,
      major_tick_out: 4,
      major_label_standoff: 3,
      ticker: ["log", "named", "hidden"].includes(kind)
        ? model("FixedTicker", { ticks: [] })
        : model("BasicTicker", { min_interval: kind === "whole" ? 1 : 0, num_minor_ticks: 0 }),
      formatter:
        kind === "percent"
          ? model("NumeralTickFormatter", { format: "0[.]0%" })
          : model("BasicTickFormatter", { power_limit_high: 7 }),
    });
  const left = axis(yKind);
  const plot = model("Plot", {
    x_range: model("Range1d"),
    y_range: model("Range1d"),
    below: [axis(xKind)],
    left: [left],
    center: [model("Grid", { dimension: 1, axis: { id: left.id }, visible: yKind === "percent" })],
    toolbar: model("Toolbar", { tools: [model("WheelZoomTool", { speed: 1, zoom_on_axis: false }), model("PanTool")] }),
    toolbar_location: null,
    title: null,
    context_menu: null,
    output_backend: "svg",
    background_fill_color: null,
    border_fill_color: null,
  });
  return { root_id: plot.id, doc: { version: Bokeh.version, title: "", roots: [plot] } };
}
