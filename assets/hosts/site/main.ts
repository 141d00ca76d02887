// The static site's page: pictures that were computed ahead at once, and the engine in a worker when it is wanted.

import { el, pause, randomName, targetOf } from "../../explorer/dom.ts";
import type { Request, Tile } from "../../explorer/protocol.ts";
import { BOKEH_LOADED } from "../../explorer/stage/bokeh.ts";
import { about, mountPage, root } from "../whole-page.ts";
import { pictureAhead } from "./ahead.ts";
import { type Answer, engineFor } from "./engine.ts";
import { keepPage } from "./files.ts";
import { loadMessage, type Manifest } from "./manifest.ts";

/** Whoever stays this long on the whole lab gets all of it for later, whether or not they have used the engine. */
const A_VISIT = 15_000;
/** Touching one of these means that the engine is about to be wanted. */
const LEADS_TO_THE_ENGINE = "#controls, #open-settings, #start-drawing, #open-share, [data-upload], [data-paste]";

const [site, explorer]: [Manifest, string] = [about.site, randomName()];
/** Only there can a browser keep the site. */
const isWeb = isSecureContext && location.protocol !== "file:";
const seen = new Set([site.bokeh]);
let bokeh: Promise<string> | undefined;
let kept = Promise.resolve();

/** It only draws the axes, so it comes after the first picture. */
function loadBokeh(): Promise<string> {
  bokeh ??= loadMessage<string>(site.bokeh).then((script) => {
    document.head.append(el("script", {}, script));
    document.dispatchEvent(new Event(BOKEH_LOADED));
    return script;
  });
  bokeh.catch(() => {
    bokeh = undefined; // the next action tries again
  });
  return bokeh;
}

async function send({ id, request }: { id: number; request: Request }): Promise<void> {
  if (request.ask === "cancel") return engineFor(site).cancel(explorer);
  const answer = (reply: Answer) => {
    if (reply.isLost) setTimeout(() => send({ id, request }));
    else lab.line.receive({ id, ...reply });
  };
  const script = request.kind === "page" && (await loadBokeh().catch(() => null));
  if (script === null) return answer({ error: "A part of the page could not be fetched. Check the connection." });
  engineFor(site).ask(explorer, { ...request, bokeh: script || "" }, answer, (words, share) =>
    lab.status.showLoading(words, share),
  );
  if (isWeb && !seen.has(site.tiles)) keepAll();
}

/** One after another. A failure costs only the next visit without a network. */
function keep(first: () => unknown = () => {}): void {
  const mine: Promise<void> = kept
    .then(first)
    .then(() => keepPage(site, [...seen]))
    .then(() => void root.toggleAttribute("data-kept", kept === mine))
    .catch(() => {});
  kept = mine;
  root.removeAttribute("data-kept");
}

function keepAll(): void {
  for (const file of [site.tiles, site.worker, ...site.pictures.map((picture) => picture.file)]) seen.add(file);
  const archives = Promise.allSettled(engineFor(site).fetchFiles());
  keep(() => archives);
}

const { lab, address } = mountPage({
  send,
  ahead: async (saved, action) => {
    const found = await pictureAhead(site, saved, action);
    loadBokeh();
    if (found && isWeb && !seen.has(found.file)) {
      seen.add(found.file);
      keep(loadBokeh);
    }
    return found;
  },
  tiles: async () => (await loadMessage<{ tiles: Tile[] }>(site.tiles).catch(() => null))?.tiles,
});

root.classList.add("static");
lab.restyle();
lab.line.setStatus("up");
address.open(null);
for (const name of ["pointerdown", "focusin"] as const)
  lab.listen(root, name, (event) => targetOf(event).closest(LEADS_TO_THE_ENGINE) && engineFor(site).start());
pause(A_VISIT).then(() => {
  const isSparing = (navigator as { connection?: { saveData: boolean } }).connection?.saveData;
  if (window === top && isWeb && !isSparing && !seen.has(site.tiles)) keepAll();
});
