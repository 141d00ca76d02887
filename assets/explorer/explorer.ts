// One explorer: its parts, and the order in which they are shown. All its state is in the instance.

import { Controls } from "./chrome/controls.ts";
import { Dialog } from "./chrome/dialog.ts";
import { Foot } from "./chrome/foot.ts";
import { Keys } from "./chrome/keys.ts";
import { Share } from "./chrome/share.ts";
import { Status } from "./chrome/status.ts";
import { TourBar } from "./chrome/tour.ts";
import { listenForUploads } from "./chrome/uploads.ts";
import { Dials } from "./dials.ts";
import { button, copyText, el, targetOf } from "./dom.ts";
import { clamp } from "./paint/frame.ts";
import { Palette } from "./paint/palette.ts";
import type { Host, Tile } from "./protocol.ts";
import { Answers } from "./stage/answers.ts";
import { Dragging } from "./stage/dragging.ts";
import { Drawing } from "./stage/drawing.ts";
import { Pointing } from "./stage/pointing.ts";
import { Readouts } from "./stage/readouts.ts";
import { Sliders } from "./stage/sliders.ts";
import { Stage } from "./stage/stage.ts";
import { Cancelled, Line } from "./state/line.ts";
import { isOn } from "./state/plan.ts";
import { Stages } from "./state/stages.ts";
import { Store } from "./state/store.ts";

/** Builds an explorer in an element. If that holds a `header`, the tools go there. */
export const mount = (element: HTMLElement, host: Host) => new Explorer(element, host);

export class Explorer {
  readonly root: HTMLElement;
  readonly host: Host;
  readonly isLive: boolean;
  readonly main: HTMLElement;
  readonly line: Line;
  readonly palette: Palette;
  readonly drawing: Drawing;
  readonly dials = new Dials();
  readonly store = new Store(this);
  readonly stages = new Stages(this);
  readonly dragging = new Dragging(this);
  readonly status = new Status(this);
  readonly readouts = new Readouts(this);
  readonly pointing = new Pointing(this);
  readonly sliders = new Sliders(this);
  readonly stage = new Stage(this);
  readonly tour = new TourBar(this);
  readonly dialog = new Dialog();
  tiles?: Tile[];
  private readonly life = new AbortController();
  private readonly watcher = new ResizeObserver(() => requestAnimationFrame(() => this.restyle()));
  private readonly controls = new Controls(this);
  readonly foot = new Foot(this);
  private readonly answers = new Answers(this);
  private readonly keys: Keys;
  private readonly heading = el("h1", { id: "title" }, "Boundary Lab");
  private readonly sentence = el("p", { id: "sentence", "aria-live": "polite" });
  private readonly actions = el("div", { id: "actions" });
  private readonly back = button("", () => this.store.change({ view: this.store.saved.back?.view ?? "" }), {
    id: "back",
    hidden: true,
  });
  private style = "";
  private lastClickMovedThings = false;

  constructor(root: HTMLElement, host: Host) {
    this.root = root;
    this.host = host;
    this.isLive = Boolean(host.send);
    this.line = new Line(
      host,
      () => this.status.show(),
      () => {
        this.dragging.resume();
        this.stages.resume();
      },
    );
    this.palette = new Palette(root);
    this.drawing = new Drawing(this);
    this.keys = new Keys(this);
    const tools = el(
      "span",
      { class: "tools" },
      this.isLive && [this.tour.starter, this.drawing.switch, new Share(this).opener],
      this.keys.buttons,
    );
    const top = el(
      "div",
      { id: "heading" },
      this.back,
      this.heading,
      this.controls.main,
      this.controls.opener,
      this.keys.leave,
    );
    const dials = el("div", { id: "dials" }, this.sliders.element, this.actions);
    const above = [top, this.status.messages, this.tour.element, this.sentence, dials, this.drawing.element];
    this.main = el(
      host.site || !this.isLive ? "main" : "div",
      { class: "main" },
      above,
      this.stage.element,
      this.foot.element,
    );
    (root.querySelector("header") ?? top).append(tools);
    root.append(el("div", { id: "body" }, this.main, this.controls.panel), this.status.element, this.dialog.element);
    root.classList.add("lab");
    root.tabIndex = -1; // so that a click anywhere in it brings it the keys

    this.listen(root, "click", (event) => this.onClick(event), { capture: true });
    this.listen(root, "change", (event) => {
      const { dataset, value } = targetOf(event) as HTMLSelectElement;
      if (dataset.setting) this.store.change({ [dataset.setting]: value });
    });
    this.listen(matchMedia("(prefers-color-scheme: dark)"), "change", () => this.restyle());
    this.watcher.observe(root);
    if (this.isLive) listenForUploads(this);
    else this.line.status = "up";
    this.status.show();
  }

  get title(): string {
    return this.store.look.title || this.store.screen.title;
  }

  /** Until the explorer is removed. */
  listen<Name extends keyof HTMLElementEventMap>(
    target: EventTarget,
    name: Name,
    listener: (event: HTMLElementEventMap[Name]) => unknown,
    options = {},
  ) {
    target.addEventListener(name, listener as EventListener, { signal: this.life.signal, ...options });
  }

  /** A task that fails leaves the controls at the values in force. With no picture yet, it can be tried again. */
  inTurn(task: () => unknown, retry?: () => void): void {
    this.line.inTurn(task, (error) => {
      if (this.store.screen) {
        this.showLook();
        this.host.keep(false);
      }
      if (error instanceof Cancelled) return;
      this.dialog.element.close();
      this.status.tell([error.message], [], !this.store.screen && retry && button("Try again", retry));
    });
  }

  /** After the changes that are on their way, unless it is the connection that they wait for. */
  whenSettled(task: () => unknown): void {
    if (this.line.status === "up") this.inTurn(task);
    else task();
  }

  showScreen(): void {
    if (!this.style) this.restyle(); // while it is still empty, or everything would be laid out twice
    const keepsStill = this.drawing.isOn || this.dragging.isShown; // the plane must not move under the pen
    this.dragging.end();
    this.setSliders();
    this.setPicture();
    this.drawing.show();
    this.pointing.forget();
    this.foot.show();
    if (!keepsStill && !this.drawing.isOn) this.readouts.releaseHeights();
    this.showLook();
  }

  /** A later stage of the picture on screen. The sliders and the controls are left alone. */
  showFinerPicture(): void {
    this.setPicture();
    this.foot.showTexts();
    this.showFrame();
    this.stage.layOut();
  }

  showDraggedPicture(frames = new Map<string, number>()): void {
    this.setSliders();
    for (const [name, frame] of frames) this.dials.turn(name, frame);
    this.setToggles();
    this.showFinerPicture();
  }

  private setSliders(): void {
    const { sliders } = this.store.screen.picture;
    this.dials.clear();
    for (const { name, frame, texts } of sliders) this.dials.set(name, { frame, count: texts.length, moves: true });
    this.sliders.set(sliders);
  }

  private setToggles(): void {
    const { screen, look } = this.store;
    for (const toggle of screen.picture.toggles)
      this.dials.set(toggle.name, { frame: Number(isOn(toggle, look)), count: 2 });
  }

  private setPicture(): void {
    const { picture } = this.store.screen;
    for (const { name, count } of picture.pointers) this.dials.set(name, { frame: -1, count, moves: true });
    this.stage.show(picture);
    this.readouts.set(this.sentence, picture.sentence, { steady: true });
    this.readouts.set(this.actions, picture.actions);
  }

  showLook(): void {
    const { screen, saved } = this.store;
    this.setToggles();
    this.heading.textContent = this.title;
    Object.assign(this.back, { hidden: !saved.back, textContent: `← Back to ${saved.back?.menu}` });
    this.root.classList.toggle("blank", screen.picture.is_blank);
    this.root.classList.toggle("chosen-controls", "controls" in screen.link);
    this.controls.show();
    this.keys.followLecture();
    this.showFrame();
    this.restyle();
  }

  showFrame(): void {
    if (!this.store.screen) return;
    for (const row of this.sliders.rows) row.show();
    this.pointing.update();
    this.readouts.update();
    this.tour.show();
    this.answers.show();
    for (const block of this.stage.plots) block.paint();
  }

  /** Sizes follow the explorer's own box, and not the window, since it may be one of several on a page. */
  restyle(): void {
    const [{ root }, { theme = "auto", embed, lecture }] = [this, this.store.look];
    if (!root.clientWidth) return;
    const [width, isLecture] = [root.clientWidth, lecture === "1"];
    const shape = { isEmbed: embed === "1" && !isLecture, isNarrow: width <= 760 };
    const fills = this.host.givesHeight(shape);
    // A small box that is wider than tall keeps its panels side by side.
    const narrow = shape.isNarrow && !(fills && width >= 560 && width > root.clientHeight);
    const classes = { embed: embed === "1", lecture: isLecture, narrow, medium: !narrow && width <= 1100, fills };
    for (const [name, holds] of Object.entries(classes)) root.classList.toggle(name, holds);
    const room = fills ? Math.min(width, 1.78 * root.clientHeight) : Math.min(width, 1545);
    const wide = isLecture ? clamp(0.0142 * room, 15, 40) : clamp(0.011 * room, shape.isNarrow ? 12 : 14, 28);
    const unit = narrow ? (fills ? clamp(width / 33, 13, 19) : 15) : wide;
    root.style.setProperty("--unit", `${unit.toFixed(2)}px`);
    root.dataset.theme = theme || "auto";
    const style = [width, unit, theme, isLecture, embed, matchMedia("(prefers-color-scheme: dark)").matches].join();
    if (style !== this.style) {
      this.style = style;
      this.palette.read();
      if (this.sliders.rows.length) this.sliders.set(this.store.screen.picture.sliders);
      this.readouts.releaseHeights();
    }
    this.stage.layOut();
    this.foot.layOut();
  }

  private onClick(event: MouseEvent): void {
    // By the second click of a double click, another button may have taken the place of the first.
    if (event.detail > 1 && this.lastClickMovedThings) return void event.stopPropagation();
    const control = targetOf(event).closest<HTMLElement>("[data-set], [data-copy]");
    if (control?.dataset.set) {
      this.drawing.isWanted ||= "draw" in control.dataset;
      this.store.follow(JSON.parse(control.dataset.set));
    } else if (control) this.whenSettled(() => copyText(control));
    const isTool = targetOf(event).closest(".tools, #end-lecture, #back");
    this.lastClickMovedThings = Boolean(isTool || (control?.dataset.set && this.store.waiting.length));
  }

  remove(): void {
    this.life.abort();
    this.watcher.disconnect();
    this.sliders.pause();
    this.stage.remove();
  }
}
