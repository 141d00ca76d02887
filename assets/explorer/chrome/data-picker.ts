// Choosing data: the built-in sets that suit the view, and the tables that this explorer has had.

import { button, type Child, el, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Tile } from "../protocol.ts";
import { controlField } from "./controls.ts";

export function anotherSample({ store }: Explorer): Child {
  const seed = store.screen.next_seed;
  return seed && button("Draw another sample", () => store.change({ seed }));
}

export function openDataPicker(lab: Explorer): void {
  if (lab.tiles) showDataPicker(lab, lab.tiles);
  else {
    lab.inTurn(async () => {
      lab.tiles ??= await lab.host.tiles?.();
      lab.tiles ??= (await lab.line.request<{ tiles: Tile[] }>(() => ({ ask: "tiles" }))).tiles;
      showDataPicker(lab, lab.tiles);
    });
  }
}

function showDataPicker(lab: Explorer, all: Tile[]): void {
  const { store, dialog } = lab;
  const { takes, link, controls = [] } = store.screen;
  const suits = (tile: Tile) =>
    [tile.label, "any"].includes(takes?.label ?? "") && (takes?.categories || !tile.categories);
  const tiles = all.filter(suits).map(({ name, title, about, thumbnail }) => {
    const label = [el("b", {}, title), el("span", { class: "hint" }, about)];
    const tile = button(label, () => store.change({ data: name }), {
      class: `tile ${name === link.data ? "chosen" : ""}`,
    });
    tile.insertAdjacentHTML("afterbegin", thumbnail);
    return tile;
  });
  // Of several with one name, the latest is the one that is meant.
  const earlier = new Map(Object.entries(store.saved.tables).map(([data, name]) => [name, data]));
  const back = [...earlier]
    .filter(([, data]) => data !== (link.table ? "table" : link.data))
    .map(([name, data]) =>
      button(`Back to ${data === "table" ? "the table in this link" : name}`, () => store.change({ data })),
    );
  const own = lab.host.site
    ? button("Use your own data", () => store.follow({ view: "data" }), { class: "primary" })
    : el("label", { class: "button primary" }, "Choose a file", el("input", { type: "file", "data-upload": true }));
  const sampling = controls
    .filter(({ name }) => name === "rows" || name === "noise")
    .map((control) => controlField(lab, control));
  const content = el(
    "div",
    {},
    el("div", { class: "tiles" }, tiles),
    el("div", { class: "buttons" }, own, back, sampling, anotherSample(lab)),
  );
  content.addEventListener("click", (event) => targetOf(event).closest("button") && dialog.element.close());
  dialog.open("Choose data", content);
}
