// An offline file takes its look and its sliders' positions from its own address, and says what it cannot take.

import type { Explorer } from "../explorer/explorer.ts";
import type { Fields } from "../explorer/picture.ts";
import type { Shown } from "../explorer/protocol.ts";
import { fieldsIn } from "../explorer/state/links.ts";
import { LOOK, only, withoutBlanks } from "../explorer/state/plan.ts";

export function lookIn(query: Fields): Fields {
  const look = only(query, (name) => LOOK.includes(name));
  for (const name of ["embed", "lecture"]) if (look[name]) look[name] = /^(1|true|yes)$/i.test(look[name]) ? "1" : "";
  for (const name of ["theme", "hide", "show"])
    if (look[name]) look[name] = look[name].toLowerCase().replaceAll(" ", "");
  return look;
}

export function applyQuery({ store, status, stage }: Explorer, message: Shown): void {
  const [query, fixed] = [withoutBlanks(fieldsIn(location)), message.fixed ?? {}];
  store.receive(message);
  // The screen comes first, since it decides which sliders there are.
  const key = only(query, (name) =>
    [...message.screens, ...message.steps].some((screen) => screen.key[name] === query[name]),
  );
  if (Object.keys(key).length) store.change(key);
  const asked = only(
    query,
    (name, text) => name in fixed && text !== fixed[name] && !(name in key) && !LOOK.includes(name),
  );
  const possible = only(asked, (name, text) => store.can({ [name]: text }));
  if (store.can(possible)) store.change(possible);
  store.change(lookIn(query));
  const zooms = asked.zoom && stage.plots.some((block) => block.zooming.isOffered);
  if (zooms) store.zoomTo(asked.zoom);
  const refused = Object.keys(asked).filter(
    (name) => !(name in possible && store.can(possible)) && !(zooms && name === "zoom"),
  );
  if (!refused.length) return;
  const values = refused.filter((name) => fixed[name]).map((name) => `${name} = ${fixed[name]}`);
  const shows = values.length ? ` It shows ${values.join(", ")}.` : "";
  status.tell(
    [...(message.notices ?? []), `This offline page cannot change ${refused.join(", ")} as its address asks.${shows}`],
    message.notes,
  );
}
