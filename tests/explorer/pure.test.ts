// The explorer's parts that need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";
import { withDecimalPoint } from "../../assets/explorer/chrome/controls.ts";
import { hasStrayed } from "../../assets/explorer/chrome/tour.ts";
import { Dials } from "../../assets/explorer/dials.ts";
import { borders } from "../../assets/explorer/paint/borders.ts";
import { frameAt, sharesAt, valueAt, windowOf, zoomOf, zoomText } from "../../assets/explorer/paint/frame.ts";
import { placeAlong, placeNear } from "../../assets/explorer/paint/placing.ts";
import type { Axis, Fields } from "../../assets/explorer/picture.ts";
import type { Screen } from "../../assets/explorer/protocol.ts";
import { readNumber } from "../../assets/explorer/stage/answers.ts";
import { fieldsIn, linkTo } from "../../assets/explorer/state/links.ts";
import { canReplay, planFor } from "../../assets/explorer/state/plan.ts";

function screen(view: string, key: Fields, name: string, values: string[]): Screen {
  const slider = { name, texts: values, frame: 0, settings: { [name]: values } };
  return { view, key, link: { view }, picture: { sliders: [slider] } } as unknown as Screen;
}

test("several dials count as one, and a pointer at nothing makes nothing", () => {
  const dials = new Dials().set("k", { frame: 2, count: 5 }).set("spot", { frame: 1, count: 3 });
  assert.equal(dials.frameOf(["k", "spot"]), 7);
  assert.deepEqual(dials.rowsShowing([{ follows: "k", first: [0, 3, 2], last: 4 }], 3), [0, 2]);
  const text = { follows: ["spot"], options: ["a", "b"], codes: [1, 0, 0], otherwise: "none" };
  assert.equal(dials.htmlOf(["<", text]), "<a");
  dials.turn("spot", -1);
  assert.equal(dials.htmlOf(text), "none");
});

test("a change is made alone only if a slider or a sibling has its very values", () => {
  const [a, b] = ["a", "b"].map((feature, i) => screen("split", { feature }, "threshold", [`${i}1`, `${i}2`]));
  assert.deepEqual(planFor({ feature: "b", threshold: "12", hide: "best" }, a, [a, b]), {
    screen: b,
    frames: new Map([["threshold", 1]]),
  });
  assert.equal(planFor({ threshold: "12" }, a, [a, b]), null);
  assert.equal(planFor({ threshold: "01", criterion: "gini" }, a, [a, b]), null);
});

test("late changes are made again only on the same view, but the look on any", () => {
  const [knn, tree] = [screen("knn", {}, "k", ["1", "3"]), screen("compare", {}, "k", ["1", "3"])];
  assert.ok(canReplay([{ k: "3" }], knn, [knn]) && canReplay([{ hide: "regions" }], knn, [tree]));
  assert.ok(
    !canReplay([{ k: "3" }], knn, [tree]) &&
      !canReplay([{ k: "5" }], knn, [knn]) &&
      !canReplay([{ step: "2" }], knn, [knn]),
  );
});

test("a tour's text still holds after a pin or a reveal, and not after a slider's move", () => {
  const step = screen("knn", {}, "k", ["1", "3"]);
  assert.ok(!hasStrayed(step, { view: "knn", k: "1", point: "1,2", hide: "regions" }));
  assert.ok(hasStrayed(step, { view: "knn", k: "3" }));
});

test("a link keeps every field, with the bulky ones after the #", () => {
  const [fields, limits] = [
    { view: "knn", title: "a&b #1, é", table: "x".repeat(900) },
    { longest_query: 600, longest_link: 2000 },
  ];
  const url = new URL(`http://localhost/${linkTo(fields, limits)}`);
  assert.deepEqual(fieldsIn(url), fields);
  assert.ok(url.search.length < 600);
  assert.equal(linkTo({ table: "x".repeat(2000) }, limits), null);
});

test("a window stays inside its plot, and pixels map back to shares", () => {
  assert.equal(zoomText([500, -1, 0.5], 200), "200,0.0025,0.5");
  assert.equal(zoomText([0.3, 0.2, 0.9], 200), "");
  assert.deepEqual(windowOf(zoomOf("4,1,0.5"), "x"), [0.75, 1, 0, 1]);
  const frame = frameAt({ left: 10, top: 20, width: 100, height: 50 }, windowOf(zoomOf("2,0.25,0.75"), "xy"));
  assert.deepEqual([frame.x(0.25), frame.y(1)], [60, 20]);
  assert.deepEqual(sharesAt(frame, 60, 70), { u: 0.25, v: 0.5 });
  const axis = { low: 0, high: 10 } as Axis;
  assert.deepEqual([valueAt(axis, 0.123456, 1), valueAt(axis, 0.123456, 0.01)], [1.23, 1.2346]);
});

test("a line's label slides along it, where another label steps aside", () => {
  const wanted = { x: 140, y: 50, width: 50, height: 14 };
  const room = { frame: { left: 0, top: 0, width: 200, height: 100 }, taken: [{ ...wanted, height: 30 }], lines: [] };
  const [along, near] = [placeAlong(wanted, room), placeNear(wanted, [], room)];
  assert.ok(along && along.y === 42 && along.x + along.width < 140);
  assert.ok(near && near.x === 140 && Math.abs(near.y - 50) >= 22);
});

test("an island's border is one loop, and the room to work in is left clear", () => {
  const links = new Int32Array(36);
  const [loop, ...others] = borders([0, 0, 0, 0, 1, 0, 0, 0, 0], 3, 3, links) ?? [];
  assert.deepEqual([others, loop.length, loop.slice(0, 2)], [[], 10, loop.slice(-2)]);
  assert.ok(links.every((link) => link === 0));
});

test("numbers are read as people type them", () => {
  assert.deepEqual(
    ["0,25", "1/4", "25%", ".25 bit"].map((typed) => readNumber(typed, "bits")),
    [0.25, 0.25, 0.25, 0.25],
  );
  assert.ok(["", "0.25 cm", "one"].every((typed) => Number.isNaN(readNumber(typed, "bits"))));
  assert.deepEqual(["0,5", "0,125", "1,000"].map(withDecimalPoint), ["0.5", "0.125", "1,000"]);
});
