// What passes between the explorer, its host, and the engine's handlers.py.

import type { Fields, Picture } from "./picture.ts";

export type Control = { name: string; label: string; group: string; main: number; doc?: string } & (
  | { kind: "data" | "switch"; value: string }
  | { kind: "number" | "text"; value: string; example: string }
  | { kind: "choice"; value: string; options: [string, string][] }
  | { kind: "features"; value: string[]; options: string[] }
);

/** An offline file's screens lack the optional parts. */
export type Screen = {
  view: string;
  menu: string;
  title: string;
  link: Fields;
  key: Fields;
  step: { title: string; text: string; number: number; of: number } | null;
  picture: Picture;
  notes: string[];
  credit: string;
  reading_notes?: string[];
  controls?: Control[];
  drawing?: { classes: [string, string][]; new_class: string | null };
  takes?: { label: string; categories: boolean };
  next_seed?: string | null;
  has_tour?: boolean;
};

export type State = { shared: Fields; own: Record<string, Fields>; shelved: Record<string, Fields> };
export type Action = { open?: Fields; set?: Record<string, string | string[]>; edit?: unknown; upload?: string };
export type Facts = { harmless: string[]; own: string } & Record<
  "most_bytes" | "longest_query" | "longest_link" | "most_zoom",
  number
>;

export type Stage = "frame" | "frames" | "final";

export type Shown = {
  /** The stage to ask for next, if these screens are drafts. */
  next?: Stage | null;
  /** For a reply that was computed ahead: the actions that lead from its `state` to the reader's. */
  done?: Action[];
  screens: Screen[];
  steps: Screen[];
  shown?: number;
  state?: State;
  facts?: Facts;
  notices?: string[];
  notes?: string[];
  can_undo?: boolean;
  /** In an offline file: every setting's name, with its value where that is no secret. */
  fixed?: Record<string, string | null>;
};

/** All that it takes to come back to a moment. */
export type Saved = {
  state?: State;
  /** The changes that the browser has made by itself since `state`. */
  done: Action[];
  look: Fields;
  canUndo: boolean;
  hasDragged?: boolean;
  /** The names of tables that were in use, by the `data` that stands for each. */
  tables: Fields;
  /** The view that a button in the picture led away from. */
  back: { view: string; menu: string } | null;
};

export type Tile = Record<"name" | "title" | "about" | "thumbnail" | "label", string> & { categories: boolean };

export type Request = { ask: string } & Record<string, unknown>;
export type Reply = { id: number; packed?: string; error?: string };
/** A line that is "down" comes back by itself, and one that is "gone" does not. */
export type LineStatus = "opening" | "up" | "down" | "gone";

/** It carries requests, and keeps the state somewhere. */
export type Host = {
  /** With no way to send, the explorer has only its frames. */
  send?: (message: { id: number; request: Request }) => void;
  /** A reply that needs no engine, with the changes of look and sliders that are left to make on it. */
  ahead?: (saved: Saved, action: Action) => Promise<{ reply: Shown; rest: Fields } | null>;
  tiles?: () => Promise<Tile[] | undefined>;
  /** Hears of every change. A milestone is one that Back should undo. */
  keep: (isMilestone: boolean) => void;
  /** Whether the explorer has a height to fill, as against being as tall as its content. */
  givesHeight: (shape: { isEmbed: boolean; isNarrow: boolean }) => boolean;
  /** Where key presses, pastes and dropped files count as the explorer's. */
  territory: HTMLElement;
  /** Where links lead. Without it there is no other view to go to. */
  site?: { page: string; export: string };
  files?: { keep: (key: string, file: File) => Promise<void>; kept: (key: string) => Promise<File | null> };
};
