// An explorer that is the whole page, with its state in the address.

import { targetOf } from "../explorer/dom.ts";
import { type Explorer, mount } from "../explorer/explorer.ts";
import type { Host } from "../explorer/protocol.ts";
import { fieldsIn } from "../explorer/state/links.ts";
import { Address } from "./address.ts";
import { lookIn } from "./offline.ts";
import { dropExpiredFiles, keep, kept } from "./storage.ts";

export const root = document.getElementById("lab") as HTMLElement;
/** What hosts/document.py says of the host. */
export const about = JSON.parse(root.dataset.host ?? "{}");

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
    // While the site's engine loads, a click waits its turn, so that the link's data goes along.
    const hasState = lab.isLive && (lab.store.screen || (lab.host.ahead && lab.store.waiting.length));
    if (!view || view === "linked" || !hasState || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    lab.store.change(!lab.store.screen || lab.store.step ? { tour: "", view } : { view });
  });
}

/** With no `engine`, it is an offline file. */
export function mountPage(engine?: Pick<Host, "send" | "ahead" | "tiles">): { lab: Explorer; address: Address } {
  const page = location.origin + location.pathname;
  const lab = mount(root, {
    keep: (isMilestone) => address.keep(isMilestone),
    givesHeight: ({ isEmbed, isNarrow }) => !isEmbed && !isNarrow,
    territory: document.documentElement,
    ...(engine && {
      ...engine,
      site: { page, export: about.servesExports ? new URL("export", page).href : "" },
      files: { keep, kept },
    }),
  });
  const address = new Address(lab);
  lab.store.saved.look = lookIn(fieldsIn(location));
  listenToNavigation(lab);
  new ResizeObserver(() => reportHeight(lab)).observe(root);
  if (engine) addEventListener("load", () => dropExpiredFiles().catch(() => {})); // storage is closed to some embeds
  return { lab, address };
}
