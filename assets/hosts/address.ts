// The page's state in the address bar, which anyone can open, and in the tab's history, which also has the rest.

import type { Explorer } from "../explorer/explorer.ts";
import type { Fields } from "../explorer/picture.ts";
import type { Saved, Shown } from "../explorer/protocol.ts";
import { fieldsIn, linkTo, queryOf } from "../explorer/state/links.ts";
import { only, ROOM, withoutBlanks } from "../explorer/state/plan.ts";

const MILLISECONDS_BETWEEN_WRITES = 120; // browsers refuse a flood of them

const BEFORE_LINKED = "before the linked screen";

/** `isWhole` says that the query alone gives the picture. */
type Entry = { saved: Saved; isWhole: boolean };

export class Address {
  private readonly lab: Explorer;
  private readonly opened = fieldsIn(location);
  private unwritten: { saved: Saved; link: Fields } | null = null;
  private timer = 0;

  constructor(lab: Explorer) {
    this.lab = lab;
    addEventListener("pagehide", () => this.write());
    // The linked screen is a page of its own, whose navigation leads `#back` to this state.
    document.querySelector("nav a[data-view=linked]")?.addEventListener("click", () => {
      if (lab.store.screen) sessionStorage.setItem(BEFORE_LINKED, JSON.stringify(lab.store.saved));
    });
    addEventListener("popstate", () => {
      this.unwritten = null;
      if (lab.isLive) this.open(null);
    });
  }

  /** The picture that came with the page knows only the query. */
  open(first: Shown | null): void {
    const [{ store }, { saved, isWhole }] = [this.lab, (history.state ?? {}) as Partial<Entry>];
    const waiting = !saved && location.hash === "#back" && this.stored<Saved>(BEFORE_LINKED);
    if (waiting) store.ask({ set: { tour: "", ...fieldsIn(location) } }, { from: waiting });
    else if (first && (saved ? isWhole : !location.hash.includes("="))) {
      store.receive(saved ? { ...first, notices: [], notes: [] } : first);
      if (saved) store.resume(saved);
    } else if (saved) store.ask({}, { from: saved });
    else store.ask({ open: { ...this.stored<Fields>(`${fieldsIn(location).data} settings`), ...fieldsIn(location) } });
  }

  keep(isMilestone: boolean): void {
    const { store, root, title } = this.lab;
    if (isMilestone) this.write();
    this.unwritten = { saved: store.saved, link: store.link };
    root.dataset.addressBehind ??= "";
    if (document.title !== `${title} · Boundary Lab`) document.title = `${title} · Boundary Lab`;
    if (isMilestone) this.write(true);
    else this.timer ||= setTimeout(() => this.write(), MILLISECONDS_BETWEEN_WRITES);
  }

  private write(isMilestone = false): void {
    const [unwritten, { store, root }] = [this.unwritten, this.lab];
    clearTimeout(this.timer);
    Object.assign(this, { timer: 0, unwritten: null });
    delete root.dataset.addressBehind;
    if (!unwritten) return;
    const [{ saved, link }, { facts }] = [unwritten, store];
    const isPrivate = facts && link.data?.startsWith(facts.own);
    const shown = isPrivate ? only(link, (name) => facts.harmless.includes(name)) : link;
    const whole = facts && linkTo(shown, facts);
    // A drawing too long for any link stays in the history entry, where a reload finds it.
    const address = facts
      ? (whole ??
        linkTo(
          only(shown, (name) => name !== "edits"),
          facts,
        ))
      : this.offlineAddress(saved);
    const entry: Entry = { saved, isWhole: Boolean(whole && !whole.includes("#") && !isPrivate) };
    const isNew =
      isMilestone && window === parent && JSON.stringify(history.state?.saved?.state) !== JSON.stringify(saved.state);
    try {
      history[isNew ? "pushState" : "replaceState"](facts ? entry : null, "", address);
      if (isPrivate)
        sessionStorage.setItem(`${link.data} settings`, JSON.stringify(only(link, (name) => !(name in shown))));
    } catch {
      // A sandboxed frame has no history or storage of its own, and a browser may ration them. The picture matters more.
    }
    this.pointNavigation(shown);
  }

  /** The address that it was opened with, and what has been moved since. */
  private offlineAddress({ done }: Saved): string | null {
    let fields = this.opened;
    for (const { set = {} } of done as { set?: Fields }[])
      fields = { ...("step" in set ? only(fields, (name) => [...ROOM, "tour"].includes(name)) : fields), ...set };
    return done.length ? `${location.pathname}?${queryOf(withoutBlanks(fields))}` : null;
  }

  /** What the tab has put by, such as the settings that the address leaves out about a private table. */
  private stored<T>(name: string): T | null {
    try {
      return JSON.parse(sessionStorage.getItem(name) ?? "null");
    } catch {
      return null;
    }
  }

  /** So that a view opened in a new tab shows the same data. */
  private pointNavigation(link: Fields): void {
    const { screen, facts, saved } = this.lab.store;
    const ofData = screen.controls?.filter(({ group }) => group === "Data").map(({ name }) => name) ?? [];
    const carried = only(
      link,
      (name) => ["data", "table", "edits", "theme", ...ofData].includes(name) && name in (saved.state?.shared ?? {}),
    );
    const look = only(saved.look, (name) => name === "hide" || name === "theme");
    const model = only(
      link,
      (name) =>
        [
          "k",
          "depth",
          "point",
          ...(screen.controls ?? []).filter(({ group }) => group === "Model").map((control) => control.name),
        ].includes(name) && ["knn", "split", "tree"].includes(screen.view),
    );
    const isOwn = link.table || link.data?.startsWith(facts?.own ?? "");
    const forLinked = withoutBlanks({ ...(isOwn ? { data: facts?.own ?? "" } : { ...carried, ...model }), ...look });
    for (const anchor of document.querySelectorAll<HTMLAnchorElement>("nav a[data-view]")) {
      const view = anchor.dataset.view ?? "";
      anchor.ariaCurrent = view === screen.view ? "page" : null;
      const fields = view === "linked" ? forLinked : carried;
      if (facts) anchor.href = linkTo({ view, ...fields }, facts) ?? `?view=${view}`;
    }
  }
}
