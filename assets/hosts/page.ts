// The whole page, live or offline. Its state lives in the address.

import { decode } from "../explorer/decode.ts";
import { targetOf } from "../explorer/dom.ts";
import { type Explorer, mount } from "../explorer/explorer.ts";
import type { Host, Shown } from "../explorer/protocol.ts";
import { fieldsIn } from "../explorer/state/links.ts";
import { Address } from "./address.ts";
import { applyQuery, lookIn } from "./offline.ts";
import { Socket } from "./socket.ts";
import { dropExpiredFiles, keep, kept } from "./storage.ts";

/** Tells the page round an embed how tall to make it. A notebook's frame can be reached directly. */
function reportHeight({ store, root }: Explorer): void {
  if (!store.screen || root.classList.contains("fills") || store.look.embed !== "1" || window === parent) return;
  const height = Math.ceil(root.getBoundingClientRect().height);
  parent.postMessage({ boundaryLabHeight: height }, "*");
  if (location.href === "about:srcdoc" && frameElement) (frameElement as HTMLElement).style.height = `${height}px`;
}

function listenToNavigation(lab: Explorer): void {
  const more = document.querySelector<HTMLDetailsElement>("#more-views");
  document.addEventListener("keydown", ({ key }) => key === "Escape" && more?.removeAttribute("open"));
  document.addEventListener("click", (event) => {
    if (!targetOf(event).closest("summary")) more?.removeAttribute("open");
    const view = targetOf(event).closest<HTMLElement>("nav a")?.dataset.view;
    if (
      !view ||
      view === "linked" ||
      !lab.isLive ||
      !lab.store.screen ||
      event.ctrlKey ||
      event.metaKey ||
      event.shiftKey
    )
      return;
    event.preventDefault();
    lab.store.change(lab.store.step ? { tour: "", view } : { view });
  });
}

async function start(root: HTMLElement, packed: string): Promise<void> {
  const { live, servesExports } = JSON.parse(root.dataset.host ?? "{}");
  const [page, socket] = [location.origin + location.pathname, new Socket()];
  const host: Host = {
    keep: (isMilestone) => address.keep(isMilestone),
    givesHeight: ({ isEmbed, isNarrow }) => !isEmbed && !isNarrow,
    territory: document.documentElement,
    ...(live && {
      send: socket.send.bind(socket),
      site: { page, export: servesExports ? new URL("export", page).href : "" },
      files: { keep, kept },
    }),
  };
  const lab = mount(root, host);
  const address = new Address(lab);
  lab.store.saved.look = lookIn(fieldsIn(location));
  if (!packed) lab.restyle(); // so that the wait for a picture already looks right
  listenToNavigation(lab);
  new ResizeObserver(() => reportHeight(lab)).observe(root);
  if (live) {
    socket.open(lab.line);
    addEventListener("load", () => dropExpiredFiles().catch(() => {})); // storage is closed to some embeds
  }
  lab.inTurn(async () => {
    const first = packed ? await decode<Shown>(packed) : null;
    if (live) address.open(first?.screens ? first : null);
    else if (first) applyQuery(lab, first);
  });
}

start(document.getElementById("lab") as HTMLElement, document.getElementById("first-message")?.textContent ?? "");
