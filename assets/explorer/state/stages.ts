// A reply may be a draft. Its later stages are fetched whenever nothing else wants the line.

import type { Explorer } from "../explorer.ts";
import type { Layer, Picture, Raster } from "../picture.ts";
import type { Screen, Shown, Stage } from "../protocol.ts";
import { Cancelled } from "./line.ts";

export class Stages {
  private draft: Shown | null = null;
  /** It is tried again when a slider needs its frames. */
  private hasFailed = false;
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  get next(): Stage | null {
    return this.draft?.next ?? null;
  }

  /** Whether the tour's steps are among the drafts. */
  get hasSteps(): boolean {
    return Boolean(this.draft?.steps.length);
  }

  take(reply: Shown, before?: Screen): void {
    this.draft = reply.next ? { ...reply } : null;
    this.hasFailed = false;
    if (before && this.draft)
      for (const screen of reply.screens) screen.picture = reusing(before.picture, screen.picture);
  }

  resume({ evenIfFailed = false } = {}): void {
    const [{ line, status, dragging }, { next }] = [this.lab, this];
    this.hasFailed &&= !evenIfFailed;
    if (!next || line.tasks || this.hasFailed || dragging.isShown) return;
    line.inSpareTime(
      () => this.fetch(next),
      (error) => {
        if (error instanceof Cancelled) return;
        this.hasFailed = true;
        status.tell([`This picture is still a draft. ${error.message}`]);
      },
    );
  }

  /** For what is saved. It must be called in turn. */
  async finish(): Promise<void> {
    if (this.draft) await this.fetch("final");
  }

  private async fetch(stage: Stage): Promise<void> {
    const [{ draft }, { line, store }] = [this, this.lab];
    if (!draft) return;
    // The draft's own state, without what was moved since, gives the very same sliders.
    const has_steps = this.hasSteps ? "" : store.steps[0]?.link.tour;
    const reply = await line.request<Shown>(() => ({ ask: "show", state: draft.state, stage, has_steps }));
    for (const kind of ["screens", "steps"] as const) {
      reply[kind].forEach((finer, place) => {
        const screen = draft[kind][place];
        if (screen) Object.assign(screen, { picture: reusing(screen.picture, finer.picture), notes: finer.notes });
        else draft[kind].push(finer); // a sibling, which the first stage leaves out
      });
    }
    this.draft = reply.next ? { ...draft, next: reply.next } : null;
    if ([...draft.screens, ...draft.steps].includes(store.screen)) this.lab.showFinerPicture();
  }
}

const cellsIn = (rasters: Raster[]) =>
  rasters.reduce((sum, { starts, shape }) => sum + (starts.length - 1) * shape[0] * shape[1], 0);

/** A change such as pinning a point leaves the regions as they were, and then a draft of them would be a step back. */
export function reusing(before: Picture, after: Picture): Picture {
  const layersOf = ({ blocks }: Picture, area: string) =>
    blocks.flatMap((block) => (block.type === "Plot" && block.area === area ? block.layers : []));
  const blocks = after.blocks.map((block) => {
    if (block.type !== "Plot") return block;
    const subject = block.layers.find(
      (layer): layer is Raster => layer.type === "Raster" && layer.subject !== "",
    )?.subject;
    const isSame = (layer: Layer): layer is Raster => layer.type === "Raster" && layer.subject === subject;
    const [had, has] = [layersOf(before, block.area).filter(isSame), block.layers.filter(isSame)];
    if (cellsIn(had) <= cellsIn(has)) return block;
    return {
      ...block,
      layers: block.layers.flatMap((layer): Layer[] => (layer === has[0] ? had : isSame(layer) ? [] : [layer])),
    };
  });
  return { ...after, blocks };
}
