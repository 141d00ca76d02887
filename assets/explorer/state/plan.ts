// What the browser can do by itself: the look, a slider's frames, and the screens that were drawn ahead.

import type { Fields, Slider, Toggle } from "../picture.ts";
import type { Screen } from "../protocol.ts";

/** The part of the look that no tour changes. */
export const ROOM = ["theme", "embed", "lecture"];
export const LOOK = [...ROOM, "hide", "show", "title"];

export type Plan = { screen: Screen; frames: Map<string, number> };

export const only = (fields: Fields, test: (name: string, text: string) => unknown): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name, text]) => test(name, text)));
export const withoutBlanks = (fields: Fields) => only(fields, (_, text) => text);
export const namesIn = (list = "") => list.split(",").filter(Boolean);

export const settingsAt = ({ settings }: Slider, frame: number): Fields =>
  Object.fromEntries(Object.entries(settings).map(([name, values]) => [name, values[frame]]));

/** The screen and slider frames that give these settings, or null if only Python can. */
export function planFor(settings: Fields, current: Screen, others: Screen[]): Plan | null {
  const fits = ({ key }: Screen) => Object.entries(key).some(([name, text]) => text && settings[name] === text);
  const screen = others.find(fits) ?? current;
  const isSettled = (name: string, text: string) => LOOK.includes(name) || (fits(screen) && screen.key[name] === text);
  const left = new Map(Object.entries(only(settings, (name, text) => !isSettled(name, text))));
  const frames = new Map<string, number>();
  for (const slider of screen.picture.sliders) {
    const names = [...left.keys()].filter((name) => name in slider.settings);
    if (!names.length) continue;
    frames.set(
      slider.name,
      slider.texts.findLastIndex((_, frame) => names.every((name) => slider.settings[name][frame] === left.get(name))),
    );
    for (const name of names) left.delete(name);
  }
  return left.size || [...frames.values()].includes(-1) ? null : { screen, frames };
}

/** Whether changes that were made on one screen, while Python drew others, can be made again on those. */
export function canReplay(changes: Fields[], before: Screen, [first, ...siblings]: Screen[]): boolean {
  let screen: Screen | undefined = first;
  for (const change of changes.filter((one) => Object.keys(one).some((name) => !LOOK.includes(name)))) {
    screen = screen?.view === before.view ? planFor(change, screen, [first, ...siblings])?.screen : undefined;
  }
  return Boolean(screen);
}

export const isOn = ({ on, name }: Toggle, look: Fields) =>
  on ? !namesIn(look.hide).includes(name) : namesIn(look.show).includes(name);

export const lookOf = ({ link }: Screen) => only(link, (name) => LOOK.includes(name) || name === "zoom");

/** Where to open for each part that is hidden, unless a slider's place has been `chosen`. */
export function awayFromHidden({ picture: { sliders, toggles } }: Screen, look: Fields, chosen: Fields): Fields[] {
  const isChosen = (name: string) => chosen[name] && sliders.some(({ settings }) => new Set(settings[name]).size > 1);
  const places = toggles.filter((toggle) => !isOn(toggle, look)).map((toggle) => toggle.hidden_opens ?? {});
  return places.filter((settings) => !Object.keys(settings).some(isChosen));
}

/** The change of look that switches a toggle over. */
export function flipped({ on, name }: Toggle, look: Fields): Fields {
  const [setting, names] = on ? ["hide", namesIn(look.hide)] : ["show", namesIn(look.show)];
  return { [setting]: (names.includes(name) ? names.filter((other) => other !== name) : [...names, name]).join() };
}

export const haveSameNames = (a: object, b: object) => Object.keys(a).sort().join() === Object.keys(b).sort().join();
