// The records of Python's picture package, as they arrive. Positions are shares of their axis.

export type Fields = Record<string, string>;
export type Numbers = Uint8Array | Uint16Array | Int32Array | Float32Array | number[];
/** One value for every row, or one value a row. */
export type ByRow = number | Numbers;
export type Color = string | number;
export type Follows = string | string[];
/** From u0 to u1 across, and from v0 to v1 up. */
export type Window = [number, number, number, number];

export type Span = { follows: Follows; first: ByRow; last: ByRow };
export type Text =
  | string
  | Text[]
  | { items: string[]; during: Span[] }
  | { follows: Follows; options: Text[]; codes: Numbers | null; otherwise: Text };

type Common = { during: Span[]; color: Color | Numbers; alpha: number };
type Shapes = Common & { width: ByRow; dash: number[]; fill: ByRow };
type Points = { x: Numbers; y: Numbers };
type Sides = { x0: Numbers; x1: Numbers; y0: Numbers; y1: Numbers };
type Stepped = { steps: Numbers; size: number };

export type Paths = Shapes & Points & { type: "Paths"; starts: Numbers };
export type Boxes = Shapes & Sides & { type: "Boxes"; radius: number };
export type Marks = Common &
  Points & { type: "Marks"; size: ByRow; shape: ByRow; hollow: boolean; ramp: boolean; width: number };
export type Labels = Common &
  Points &
  Record<"dx" | "dy" | "fit" | "tall", ByRow> &
  Record<"bold" | "avoid" | "flip" | "slides" | "halo", boolean> & {
    type: "Labels";
    text: string[];
    tail: string[] | null;
    align: "left" | "center" | "right";
    size: number;
  };
export type Raster = Common & {
  type: "Raster";
  cells: Numbers;
  ends: Numbers;
  starts: Numbers;
  shape: [number, number];
  follows: Follows;
  first: number;
  fill: number;
  strength: Numbers | null;
  strength_shape: [number, number];
  width: number;
  ramp: boolean;
  versus: Raster | null;
  subject: string;
};
export type Fan = Common &
  Points &
  Record<"x1" | "y1" | "members" | "counts", Numbers> &
  Record<"thickness" | "reach" | "angles", Stepped | null> & {
    type: "Fan";
    pointer: string;
    slider: string;
    ring: Numbers | null;
    apex: [number, number] | null;
  };
export type Hotspots = Common &
  Sides & { type: "Hotspots"; pointer: string; frames: Numbers; settings: Fields[] | null };
export type Layer = Paths | Boxes | Marks | Labels | Raster | Fan | Hotspots;

export type Axis = {
  low: number;
  high: number;
  label: string;
  kind: "number" | "whole" | "percent" | "log" | "named" | "hidden";
  ticks: Fields | null;
};
export type Handles = Points & {
  ids: Numbers;
  features: string[];
  elsewhere: Record<string, number>;
  keeps: Fields;
  during: Span[];
};
export type Plot = Record<"description" | "title" | "caption" | "least_width", Text> & {
  type: "Plot";
  area: string;
  x: Axis;
  y: Axis;
  layers: Layer[];
  numbers: [string, string[]][];
  aspect: number | null;
  stacked_height: number;
  scrub: { slider: string; x: Numbers; y: Numbers | null } | null;
  pins: string;
  handles: Handles | null;
  zooms: "" | "x" | "xy";
  covered: Window;
};
export type Card = { type: "Card"; area: string; body: Text; title: string };

export type Slider = {
  name: string;
  texts: string[];
  frame: number;
  settings: Record<string, string[]>;
  stops: number[] | null;
  sweeps: boolean;
  hint: string;
};
export type Toggle = {
  name: string;
  label: string;
  on: boolean;
  key: string;
  hiding_sets: Fields | null;
  hidden_opens: Fields | null;
};
export type Pointer = { name: string; count: number; rest: Numbers; follows: Follows };

export type Picture = Record<"sentence" | "actions" | "legend", Text> & {
  layout: { areas: string[]; columns: string; rows: string };
  blocks: (Plot | Card)[];
  sliders: Slider[];
  toggles: Toggle[];
  pointers: Pointer[];
  details: Card[];
  conventions: string;
  is_blank: boolean;
};
