// Finds the picture, among those computed ahead, that an action leads to. In any doubt it is left to the engine.
//
// Until the engine has answered, the state is the list of all actions since a link was opened. The engine replays
// that list, so nothing here has to know how one setting bears on another.

import type { Fields } from "../../explorer/picture.ts";
import type { Action, Saved, Shown } from "../../explorer/protocol.ts";
import { LOOK, namesIn, only, planFor, ROOM, withoutBlanks } from "../../explorer/state/plan.ts";
import { lookIn } from "../offline.ts";
import { type Ahead, loadMessage, type Manifest } from "./manifest.ts";

/** `hasMoved` says that the reader has come from another view. */
type Wanted = { settings: Fields; look: Fields; hasMoved: boolean };

const LONGEST_TITLE = 200;

function isPlainLook({ theme = "auto", embed = "0", lecture = "0", title = "" }: Fields): boolean {
  const isSwitch = (text: string) => /^[01]$/.test(text);
  return /^(auto|light|dark)$/.test(theme) && [embed, lecture].every(isSwitch) && title.length <= LONGEST_TITLE;
}

function wantedAfter([{ open }, ...later]: Action[], site: Manifest): Wanted | null {
  if (!open || !isPlainLook(open)) return null;
  let fields = only(open, (name, text) => text && !site.addedByOthers.some((start) => name.startsWith(start)));
  if (!fields.tour) fields.view ??= site.firstView;
  else if (Object.keys(fields).some((name) => ![...ROOM, "tour", "step"].includes(name))) return null;
  let hasMoved = false;
  for (const action of later) {
    const set = (action.set ?? {}) as Fields;
    if (action.edit || action.upload || action.open || set.tour === "") return null;
    if (set.view && set.view !== fields.view) {
      const follows = (name: string) =>
        [fields.view, set.view].every((view) => site.modelSettings[view]?.includes(name));
      if (!Object.keys(fields).every((name) => ["view", "data", "v", ...LOOK].includes(name) || follows(name)))
        return null;
      hasMoved = true;
    } else if (hasMoved && "data" in set) return null;
    if (set.tour || set.step) fields = only(fields, (name) => [...ROOM, "tour"].includes(name));
    fields = withoutBlanks({ ...fields, ...set });
  }
  return { settings: only(fields, (name) => !LOOK.includes(name)), look: lookIn(fields), hasMoved };
}

/** The settings that are left to set on its sliders, or null if it is of something else. */
function leftToSet({ needs, allows, moves, ignores }: Ahead, { settings, hasMoved }: Wanted): Fields | null {
  const isMet = (name: string, text: string) =>
    text === (needs[name] ?? allows[name]) || (hasMoved && ignores.includes(name));
  const left = only(settings, (name, text) => !isMet(name, text));
  const isSame = Object.keys(needs).every((name) => name in settings);
  return isSame && Object.keys(left).every((name) => moves.includes(name)) ? left : null;
}

export async function pictureAhead(site: Manifest, saved: Saved, action: Action) {
  const isNothing = !Object.keys(action).length;
  const done = action.open ? [action] : [...saved.done, ...(isNothing ? [] : [action])];
  // A change of setting goes to the engine, so that what it drops or refuses is said.
  const leadsElsewhere = Object.keys(action.set ?? {}).every((name) => name === "view" || name === "tour");
  const wanted = done.length > 0 && leadsElsewhere && wantedAfter(done, site);
  if (!wanted) return null;
  const candidates = site.pictures
    .flatMap((picture) => [leftToSet(picture, wanted)].flatMap((left) => (left ? [{ picture, left }] : [])))
    .sort((a, b) => Object.keys(a.left).length - Object.keys(b.left).length);
  for (const { picture, left } of candidates) {
    const reply = await loadMessage<Shown>(picture.file).catch(() => null);
    if (!reply) continue;
    const screens = [...reply.screens, ...reply.steps];
    const parts = screens.flatMap((screen) => screen.picture.toggles.map(({ name }) => name));
    const named = [...namesIn(wanted.look.hide), ...namesIn(wanted.look.show)];
    const isKnown = !action.open || named.every((name) => parts.includes(name));
    if (isKnown && planFor(left, screens[0], screens))
      return { file: picture.file, reply: { ...reply, done }, rest: { ...left, ...wanted.look } };
  }
  return null;
}
