// Finds a label a place that is inside the frame, clear of other labels and, if it can be, of bold lines.

import { type Box, clamp } from "./frame.ts";

/** `x` is its left end, and `y` its middle. */
export type Place = { x: number; y: number; width: number; height: number };
/** Each line is [x0, y0, x1, y1]. */
export type Room = { frame: Box; taken: Place[]; lines: number[][] };

const MARGIN = 3;

const overlap = (a: Place, b: Place) =>
  Math.abs(a.y - b.y) < (a.height + b.height) / 2 && a.x < b.x + b.width + MARGIN && b.x < a.x + a.width + MARGIN;

function crosses([x0, y0, x1, y1]: number[], place: Place): boolean {
  const [from, to] = [Math.max(place.x, Math.min(x0, x1)), Math.min(place.x + place.width, Math.max(x0, x1))];
  if (!(from <= to)) return false;
  const [a, b] = x0 === x1 ? [y0, y1] : [from, to].map((x) => y0 + ((x - x0) * (y1 - y0)) / (x1 - x0));
  return Math.min(a, b) < place.y + place.height / 2 && Math.max(a, b) > place.y - place.height / 2;
}

function firstFree(places: Place[], { frame, taken }: Room, lines: number[][]): Place | undefined {
  return places.find(
    (place) =>
      Math.abs(place.y - frame.top - frame.height / 2) <= (frame.height - place.height) / 2 + 0.01 &&
      !taken.some((other) => overlap(place, other)) &&
      !lines.some((line) => crosses(line, place)),
  );
}

const leftEnds = ({ left, width }: Box, place: Place) => [left + MARGIN, left + width - place.width - MARGIN];

/** Near where it is wanted, at any of `xs`. It will lie on a line sooner than stray far. */
export function placeNear(wanted: Place, xs: number[], room: Room): Place | undefined {
  const [{ top, height }, [least, most]] = [room.frame, leftEnds(room.frame, wanted)];
  const middle = clamp(wanted.y, top + wanted.height / 2, top + height - wanted.height / 2);
  const inFrame = xs.filter((x) => least <= x && x <= most);
  const within = (steps: number) =>
    (inFrame.length ? inFrame : [clamp(wanted.x, least, most)]).flatMap((x) =>
      Array.from({ length: steps }, (_, i) => ({
        ...wanted,
        x,
        y: middle + (i % 2 ? 1 : -1) * Math.ceil(i / 2) * (wanted.height / 4),
      })),
    );
  return firstFree(within(13), room, room.lines) ?? firstFree(within(13), room, []) ?? firstFree(within(41), room, []);
}

/** Resting on a level line at `wanted.y`, or hanging from it, and as near to `wanted.x` as there is room. */
export function placeAlong(wanted: Place, room: Room): Place | undefined {
  const [least, most] = leftEnds(room.frame, wanted);
  const xs = Array.from({ length: 17 }, (_, i) => least + (Math.max(most - least, 0) * i) / 16);
  xs.sort((a, b) => Math.abs(a - wanted.x) - Math.abs(b - wanted.x));
  const places = xs.flatMap((x) =>
    [-1, 1].map((side) => ({ ...wanted, x, y: wanted.y + side * (wanted.height / 2 + 1) })),
  );
  const clear = firstFree(places, room, room.lines);
  if (clear) return clear;
  const crossed = new Map(places.map((place) => [place, room.lines.filter((line) => crosses(line, place)).length]));
  return firstFree(
    places.sort((a, b) => Number(crossed.get(a)) - Number(crossed.get(b))),
    room,
    [],
  );
}
