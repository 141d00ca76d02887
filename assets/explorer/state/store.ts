// What is on screen, and the one way to change it: alone where that can be done, and otherwise through the engine.
//
// The browser never repairs the state. It sends the state that it was given, the changes that it has made since,
// and one action. So a late reply cannot undo anything, and what has to wait is applied on top of what came later.

import { pause } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Fields, Toggle } from "../picture.ts";
import type { Action, Facts, Saved, Screen, Shown } from "../protocol.ts";
import {
  awayFromHidden,
  canReplay,
  flipped,
  haveSameNames,
  isOn,
  LOOK,
  lookOf,
  namesIn,
  only,
  type Plan,
  planFor,
  ROOM,
  settingsAt,
  withoutBlanks,
} from "./plan.ts";

const ZOOM_SETTLES = 150; // milliseconds

type Waiting = { action: Action; from?: Saved; back?: Saved["back"]; due?: number; isSent?: boolean };

export class Store {
  screen!: Screen;
  steps: Screen[] = [];
  facts?: Facts;
  saved: Saved = { done: [], look: {}, canUndo: false, tables: {}, back: null };
  waiting: Waiting[] = [];
  private screens: Screen[] = [];
  /** Each slider's last settings, which carry over to a sibling that has them. */
  private moved: Record<string, Fields> = {};
  /** How many of the changes that are done went with the request under way. */
  private sent = 0;
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  get look(): Fields {
    return this.saved.look;
  }

  /** The settings that have been asked for, and are not on screen yet. */
  get pending(): NonNullable<Action["set"]> {
    return Object.assign({}, ...this.waiting.map(({ action }) => action.set));
  }

  get zoom(): string {
    return String(this.pending.zoom ?? this.look.zoom ?? "");
  }

  /** An empty plane's sliders only keep their room. */
  get positions(): Fields {
    if (this.screen.picture.is_blank) return {};
    return Object.assign(
      {},
      ...this.screen.picture.sliders.map((slider) => settingsAt(slider, this.lab.dials.frameOf(slider.name))),
    );
  }

  /** What reopens this picture. It leaves no slider's position to a default. */
  get link(): Fields {
    const { link, picture } = this.screen;
    const here = (list: string) =>
      namesIn(list)
        .filter((name) => picture.toggles.some((toggle) => toggle.name === name))
        .join();
    const look = {
      ...Object.fromEntries(LOOK.map((name) => [name, this.look[name]])),
      hide: here(this.look.hide),
      show: here(this.look.show),
    };
    return withoutBlanks({ ...link, ...this.positions, ...look });
  }

  /** The tour's step that is being shown or explored. */
  get step(): Screen | undefined {
    return this.screen.step
      ? this.screen
      : this.screen.link.tour
        ? this.steps[Number(this.screen.link.step) - 1]
        : undefined;
  }

  /** Whether settings can be changed at all, here. */
  can(settings: Fields): boolean {
    return this.lab.isLive ? Boolean(this.lab.host.site) || !("view" in settings) : Boolean(this.plan(settings));
  }

  change(settings: Fields): void {
    if (Object.keys(settings).some((name) => !LOOK.includes(name))) this.lab.pointing.callOffStroke();
    const plan = this.plan(settings);
    if (plan) this.carryOut(settings, plan);
    else this.ask({ set: settings }, "view" in settings ? { back: null } : {});
  }

  /** For a button in the picture. If it leads to another view, the way back is kept. */
  follow(settings: Fields): void {
    const { view, menu } = this.screen;
    if (settings.view && settings.view !== view) this.ask({ set: settings }, { back: { view, menu } });
    else this.change(settings);
  }

  slide(name: string, frame: number): void {
    this.lab.pointing.callOffStroke();
    const slider = this.screen.picture.sliders.find((one) => one.name === name);
    if (!slider || this.screen.picture.is_blank || !(frame in slider.texts) || frame === this.lab.dials.frameOf(name))
      return;
    this.carryOut({}, { screen: this.screen, frames: new Map([[name, frame]]) });
    this.lab.stages.resume({ evenIfFailed: true });
  }

  flip(toggle: Toggle): void {
    if (toggle.hiding_sets && isOn(toggle, this.look)) this.change(toggle.hiding_sets);
    this.change(flipped(toggle, this.look));
  }

  /** The window moves at once. Its regions follow when the hand has come to rest. */
  zoomTo(zoom: string): void {
    if (zoom === this.zoom) return;
    if (this.lab.isLive) this.ask({ set: { zoom } }, { due: performance.now() + ZOOM_SETTLES });
    else this.record({ zoom }, { ...this.look, zoom });
    this.lab.stage.layOut();
    if (!this.lab.isLive) this.lab.host.keep(false);
  }

  ask(action: Action, about: Omit<Waiting, "action"> = {}): void {
    if (!this.lab.isLive) return;
    if (!action.edit) this.lab.pointing.callOffStroke();
    const [last, entry] = [this.waiting.at(-1), { action, ...about }];
    const isPlain = (one: Action) => haveSameNames(one, { set: 0 });
    if (
      last &&
      !last.isSent &&
      isPlain(action) &&
      isPlain(last.action) &&
      haveSameNames(action.set ?? {}, last.action.set ?? {})
    ) {
      Object.assign(last, entry);
    } else {
      this.waiting.push(entry);
      this.lab.sliders.pause();
      this.lab.inTurn(
        () => this.answer(entry),
        () => this.ask(action, about),
      );
    }
    this.lab.status.show();
  }

  private async answer(entry: Waiting): Promise<void> {
    try {
      while (entry.due && entry.due > performance.now()) await pause(entry.due - performance.now());
      const { host, line, stages } = this.lab;
      const asItStands = () => {
        entry.isSent = true;
        this.sent = this.saved.done.length;
        return entry.from ?? this.saved;
      };
      for (;;) {
        const ahead = host.ahead && (await host.ahead(asItStands(), entry.action));
        const reply =
          ahead?.reply ??
          (await line.request<Shown>(() => {
            const [{ state, done }, has_steps] = [asItStands(), stages.hasSteps ? "" : this.steps[0]?.link.tour];
            return { ask: "show", state, done, action: entry.action, stage: "frame", has_steps };
          }));
        const late = entry.from ? [] : this.saved.done.slice(this.sent).map(({ set }) => set as Fields);
        if (late.length && !canReplay(late, this.screen, reply.screens)) continue;
        this.waiting = this.waiting.filter((other) => other !== entry);
        if (!entry.action.edit && !entry.due) this.lab.pointing.callOffStroke();
        this.saved = { ...(entry.from ?? this.saved), ...("back" in entry && { back: entry.back }) };
        return this.receive(
          reply,
          [...(ahead ? [ahead.rest] : []), ...late],
          !entry.from && !entry.due && !entry.action.open,
        );
      }
    } finally {
      this.waiting = this.waiting.filter((other) => other !== entry);
      this.sent = 0;
    }
  }

  /** Shows a reply, and makes again the changes that came after its request. */
  receive(reply: Shown, late: Fields[] = [], isMilestone = false): void {
    const screen = (reply.screens.length ? reply.screens : reply.steps)[reply.shown ?? 0];
    const [source, name] = [
      screen.link.table ? "table" : screen.link.data,
      screen.controls?.find(({ kind }) => kind === "data")?.value,
    ];
    const isOwn = name && reply.facts && (source === "table" || source?.startsWith(reply.facts.own));
    const tables = { ...this.saved.tables, ...(isOwn && { [source]: String(name) }) };
    const look = lookOf(screen);
    this.lab.stages.take(reply, this.screen);
    this.saved = {
      ...this.saved,
      state: reply.state,
      done: reply.done ?? [],
      look,
      canUndo: Boolean(reply.can_undo),
      tables,
    };
    Object.assign(this, { screens: reply.screens, facts: reply.facts, sent: 0, moved: {}, screen });
    if (reply.steps.length) this.steps = reply.steps;
    // Taking a message away would move the plane under a point that has just been dropped.
    if (reply.notices?.length || !this.lab.dragging.isShown)
      this.lab.status.tell(reply.notices ?? [], reply.notes ?? []);
    this.lab.showScreen();
    this.lab.host.keep(isMilestone);
    for (const change of late) this.change(change);
    this.keepHidden(this.screen.link);
  }

  /** Takes up the rest of a state whose picture is on screen already. */
  resume(saved: Saved): void {
    this.saved = saved;
    this.lab.drawing.show();
    this.lab.foot.show();
    this.lab.showLook();
    this.lab.host.keep(false);
  }

  private plan(settings: Fields): Plan | null {
    return this.screen
      ? planFor(settings, this.screen, this.step ? [...this.screens, ...this.steps] : this.screens)
      : null;
  }

  private carryOut(settings: Fields, { screen, frames }: Plan): void {
    const isNewScreen = screen !== this.screen || "step" in settings;
    if (isNewScreen) this.turnTo(screen, settings, frames);
    const look = only(settings, (name) => LOOK.includes(name));
    const change = { ...look };
    for (const slider of screen.picture.sliders) {
      const frame = frames.get(slider.name);
      if (frame === undefined) continue;
      this.lab.dials.turn(slider.name, frame);
      this.moved[slider.name] = settingsAt(slider, frame);
      Object.assign(change, this.moved[slider.name]);
    }
    this.record(change, { ...this.look, ...look });
    if (Object.keys(look).length) this.lab.showLook();
    this.lab.showFrame();
    this.lab.host.keep(false);
    if (isNewScreen) this.keepHidden(screen.step ? screen.link : {});
  }

  /** To a sibling or a tour's step. Adds the sliders that carry over to `frames`. */
  private turnTo(screen: Screen, settings: Fields, frames: Plan["frames"]): void {
    const [moved, change] = [Object.values(this.moved), { ...screen.key }];
    let { look } = this;
    if (screen.step) {
      look = { ...lookOf(screen), ...only(look, (name) => ROOM.includes(name)) };
      this.screens = [];
      this.saved = { ...this.saved, canUndo: false, back: null };
    } else {
      for (const earlier of moved) {
        const carried = Object.keys(earlier).some((name) => name in settings || name in screen.key)
          ? null
          : planFor(earlier, screen, []);
        for (const [name, frame] of carried?.frames ?? []) frames.set(name, frames.get(name) ?? frame);
        for (const name of Object.keys(earlier)) change[name] ??= screen.link[name] ?? "";
      }
    }
    Object.assign(this, { screen, moved: {} });
    this.record(change, look);
    this.lab.showScreen();
  }

  private record(set: Fields, look: Fields): void {
    if (!Object.keys(set).length) return;
    const { done } = this.saved;
    const replacesLast = done.length > this.sent && haveSameNames(set, done[done.length - 1].set ?? {});
    this.saved = { ...this.saved, look, done: [...(replacesLast ? done.slice(0, -1) : done), { set }] };
    // Of two values for one setting, the later holds.
    for (const { action } of this.waiting) for (const name of Object.keys(set)) delete action.set?.[name];
  }

  /** A picture that would open on the very thing that is hidden moves off it, unless `named` says where to be. */
  private keepHidden(named: Fields): void {
    const moved = Object.assign({}, named, ...Object.values(this.moved));
    for (const settings of awayFromHidden(this.screen, this.look, moved)) {
      const now = { ...this.screen.link, ...this.positions };
      if (Object.entries(settings).some(([name, text]) => (now[name] ?? "") !== text)) this.change(settings);
    }
  }
}
