// While a point is dragged, the engine draws what dropping it there would give. The state changes only at the drop.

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

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  get isOn(): boolean {
    return Boolean(this.block);
  }

  get isShown(): boolean {
    return Boolean(this.before);
  }

  /** With no drawing tools in sight, a reader who has moved a point needs a way back. */
  get offersUndo(): boolean {
    const { canUndo, hasDragged } = this.lab.store.saved;
    return Boolean(hasDragged) && canUndo && this.lab.stage.plots.some((block) => block.plot.handles);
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

  drop(action: Action): void {
    const { store } = this.lab;
    Object.assign(this, { block: null, wanted: null });
    store.saved = { ...store.saved, hasDragged: true };
    store.ask(action);
  }

  /** Shows the state's own picture again. A drop that is on its way still comes. */
  putBack(): void {
    const { before, lab } = this;
    Object.assign(this, { block: null, wanted: null });
    this.end();
    if (!before) return;
    lab.store.screen = before.screen;
    lab.showDraggedPicture(before.frames);
    lab.stages.resume();
  }

  /** The state's own picture has come. */
  end(): void {
    this.before = null;
    for (const block of this.lab.stage.plots) if (block !== this.block) block.steady = null;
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
