// While a point is dragged, the engine draws what dropping it there would give. The state changes only at the drop.

import { button, el } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Action, Screen, Shown } from "../protocol.ts";
import { Cancelled } from "../state/line.ts";
import type { PlotBlock } from "./plot.ts";

export class Dragging {
  /** What to go back to, while the picture is of a point in mid-air. */
  private before: { screen: Screen; frames: Map<string, number> } | null = null;
  private block: PlotBlock | null = null;
  private wanted: Action | null = null;
  private hasFailed = false;
  private readonly lab: Explorer;
  /** With no drawing tools in sight, this is the way back. */
  private readonly undo: HTMLElement;

  constructor(lab: Explorer) {
    this.lab = lab;
    this.undo = el(
      "span",
      { class: "over-plot undo segments" },
      button("Undo", () => lab.store.ask({ edit: "undo" })),
      button("Reset", () => lab.store.ask({ edit: "reset" }), { title: "Put every point back" }),
    );
  }

  get isOn(): boolean {
    return Boolean(this.block);
  }

  get isShown(): boolean {
    return Boolean(this.before);
  }

  get offersUndo(): boolean {
    return this.undo.isConnected;
  }

  moveTo(block: PlotBlock, action: Action): void {
    if (!this.block) {
      Object.assign(this, { block, hasFailed: false });
      block.steady ??= block.plot;
      this.lab.sliders.pause();
    }
    this.wanted = action;
    this.resume();
  }

  /** With no action, the point goes back. */
  drop(action?: Action): void {
    const { block, lab } = this;
    if (!block) return;
    Object.assign(this, { block: null, wanted: null });
    if (action && !lab.drawing.isOn) block.holder.append(this.undo);
    if (action) lab.store.ask(action);
    else this.putBack();
  }

  private putBack(): void {
    const { before, lab } = this;
    this.end();
    if (!before) return;
    lab.store.screen = before.screen;
    lab.showDraggedPicture(before.frames);
    lab.stages.resume();
  }

  /** The state's own picture has come. */
  end(): void {
    const { stage, store, drawing } = this.lab;
    this.before = null;
    for (const block of stage.plots) if (block !== this.block) block.steady = null;
    if (!store.screen.link.edits || drawing.isOn) this.hideUndo();
  }

  hideUndo(): void {
    this.undo.remove();
  }

  resume(): void {
    const { line } = this.lab;
    if (line.tasks) {
      if (this.wanted) line.interrupt("stage");
    } else if (this.wanted && !this.hasFailed) {
      line.inSpareTime(
        () => this.follow(),
        (error) => Object.assign(this, { hasFailed: !(error instanceof Cancelled) }), // the drop will say why
        "drag",
      );
    } else if (this.isShown && !this.block) this.putBack(); // the drop was refused, or cancelled
  }

  /** The next position is asked for before this one is painted, so that the two overlap. */
  private async follow(): Promise<void> {
    const { line, store, dials } = this.lab;
    const ask = () => {
      const [action, { state, done }] = [this.wanted, store.saved];
      this.wanted = null;
      const request = { ask: "show", state, done, action, stage: "frame", has_steps: store.steps[0]?.link.tour };
      return action && line.request<Shown>(() => request);
    };
    for (let coming = ask(); coming; ) {
      const { picture } = (await coming).screens[0];
      if (!this.block) return;
      coming = line.tasks > 1 ? null : ask();
      const frames = new Map(store.screen.picture.sliders.map(({ name }) => [name, dials.frameOf(name)]));
      this.before ??= { screen: store.screen, frames };
      store.screen = { ...store.screen, picture };
      this.lab.showDraggedPicture();
    }
  }
}
