// Lays a picture's plots and cards out.

import { el } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Card, Picture, Plot } from "../picture.ts";
import { PlotBlock } from "./plot.ts";

export class Stage {
  readonly element = el("div", { id: "stage" });
  plots: PlotBlock[] = [];
  /** By place and kind. They are reused, so that Bokeh's axes are not rebuilt. */
  private blocks = new Map<string, PlotBlock | HTMLElement>();
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  show({ blocks, layout }: Picture): void {
    const keyOf = (block: Plot | Card) =>
      block.type === "Plot" ? `${block.area} ${block.x.kind} ${block.y.kind}` : block.area;
    const before = this.blocks;
    this.blocks = new Map(blocks.map((content) => [keyOf(content), this.filled(before.get(keyOf(content)), content)]));
    for (const [key, block] of before) if (!this.blocks.has(key)) block.remove();
    [...this.blocks.values()].forEach((block, place) => {
      const element = block instanceof PlotBlock ? block.element : block;
      if (this.element.children[place] !== element)
        this.element.insertBefore(element, this.element.children[place] ?? null);
      element.style.gridArea = element.dataset.area = blocks[place].area;
    });
    this.plots = [...this.blocks.values()].filter((block) => block instanceof PlotBlock);
    Object.assign(this.element.style, {
      gridTemplateAreas: layout.areas.map((row) => `"${row}"`).join(" "),
      gridTemplateColumns: layout.columns,
      gridTemplateRows: layout.rows,
    });
  }

  private filled(old: PlotBlock | HTMLElement | undefined, content: Plot | Card): PlotBlock | HTMLElement {
    if (content.type === "Card") {
      return this.lab.readouts.set(
        old instanceof HTMLElement ? old : el("div", { class: "card", "aria-live": "polite" }),
        content.body,
      );
    }
    const block = old instanceof PlotBlock ? old : new PlotBlock(this.lab, content);
    block.set(content);
    return block;
  }

  layOut(): void {
    for (const block of this.blocks.values()) {
      if (block instanceof PlotBlock) block.layOut();
      // A card that scrolls must be within the keyboard's reach.
      else if (block.scrollHeight > block.clientHeight || block.scrollWidth > block.clientWidth) block.tabIndex = 0;
    }
  }

  remove(): void {
    for (const block of this.blocks.values()) block.remove();
  }
}
