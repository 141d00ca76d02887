// Adding, moving, relabelling and deleting points. Each stroke becomes one step of datasets/edits.py.

import { button, type Child, el, refill, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Layer, Marks } from "../picture.ts";
import type { PlotBlock } from "./plot.ts";
import { pixelsBetween, type Spot, STILL_PIXELS, valuesAt } from "./pointing.ts";

const TOOLS = { add: "Add", move: "Move", label: "Relabel", delete: "Delete" };
const GRAB_PIXELS = 14;

export class Drawing {
  readonly element = el("div", { id: "drawing", role: "toolbar", "aria-label": "Drawing", hidden: true });
  readonly switch = button("Draw", () => this.turn(!this.isOn), { id: "start-drawing", hidden: true });
  isOn = false;
  /** Drawing starts with the next picture that can be drawn on. */
  isWanted = false;
  private readonly chosen = { tool: "add", className: "" };
  private held: { from: Spot; id?: number } | null = null;
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
    lab.listen(lab.host.territory, "keydown", (event) => {
      const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey);
      if (!this.isOn || !isUndo || targetOf(event).matches("input[type=text], textarea")) return;
      event.preventDefault();
      lab.store.ask({ edit: "undo" });
    });
  }

  private turn(isOn: boolean): void {
    this.isOn = isOn;
    this.show();
  }

  show(): void {
    const { store, stage } = this.lab;
    const [{ drawing, link, picture }, plots] = [store.screen, stage.plots];
    const canDraw = Boolean(drawing) && plots.some((block) => block.plot.handles);
    this.isOn = canDraw && (this.isOn || this.isWanted || picture.is_blank);
    this.isWanted &&= !canDraw && store.waiting.length > 0;
    Object.assign(this.switch, { hidden: !canDraw, ariaPressed: String(this.isOn) });
    this.element.hidden = !this.isOn;
    for (const { canvas, plot } of plots) canvas.style.touchAction = this.isOn && plot.handles ? "none" : "";
    if (!this.isOn || !drawing) return;

    const { classes, new_class } = drawing;
    if (![new_class, ...classes.map(([name]) => name)].includes(this.chosen.className))
      this.chosen.className = classes[0]?.[0] ?? new_class;
    const pick = (part: "tool" | "className", value: string, label: Child) => {
      const choose = () => {
        this.chosen[part] = value;
        this.show();
      };
      return button(label, choose, { "aria-pressed": String(this.chosen[part] === value) });
    };
    refill(this.element, [
      el(
        "span",
        { class: "segments" },
        Object.entries(TOOLS).map(([tool, label]) => pick("tool", tool, label)),
      ),
      classes.map(([name, shown], number) => pick("className", name, [el("i", { class: `glyph c${number}` }), shown])),
      new_class && pick("className", new_class, "New class"),
      button("Undo", () => store.ask({ edit: "undo" }), { disabled: !store.saved.canUndo }),
      button("Reset", () => store.ask({ edit: "reset" }), { disabled: !link.edits }),
      link.data !== "blank" && button("Empty plane", () => store.change({ data: "blank" })),
      !picture.is_blank && button("Done", () => this.turn(false)),
    ]);
  }

  /** The id of the nearest point within reach. */
  private pointNear(spot: Spot): number | undefined {
    const { x, y, ids } = spot.block.plot.handles ?? { x: [], y: [], ids: [] };
    const away = Array.from(ids, (_, i) => pixelsBetween(spot, x[i], y[i]));
    return ids[away.lastIndexOf(Math.min(GRAB_PIXELS * this.lab.palette.scale, ...away))];
  }

  private edit({ block }: Spot, ...step: unknown[]): void {
    this.lab.store.ask({ edit: step, set: block.plot.handles?.keeps });
  }

  startStroke(spot: Spot): void {
    this.held = { from: spot, id: this.pointNear(spot) };
  }

  /** A drag moves a point whatever the tool. A click does what the tool says. */
  endStroke(spot: Spot | null): void {
    const [{ held }, { tool, className }, handles] = [this, this.chosen, spot?.block.plot.handles];
    this.held = null;
    if (!spot || !held || !handles) return;
    const values = Object.fromEntries(handles.features.map((name, axis) => [name, valuesAt(spot)[axis]]));
    const isDragged = pixelsBetween(spot, held.from.u, held.from.v) > (this.lab.pointing.byKeyboard ? 0 : STILL_PIXELS);
    if (isDragged && held.id !== undefined) this.edit(spot, "move", held.id, values);
    else if (tool === "add") this.edit(spot, "add", { ...handles.elsewhere, ...values }, className);
    else if (held.id !== undefined && tool === "label") this.edit(spot, "label", held.id, className);
    else if (held.id !== undefined && tool === "delete") this.edit(spot, "delete", held.id);
  }

  /** Enter is a click. With the Move tool, one Enter picks a point up and the next puts it down. */
  strokeByKey(spot: Spot, key: string): void {
    const id = this.pointNear(spot);
    if (key === "Delete") id === undefined || this.edit(spot, "delete", id);
    else if (this.held?.id !== undefined) this.endStroke(spot);
    else {
      this.startStroke(spot);
      if (this.chosen.tool !== "move") this.endStroke(spot);
    }
    spot.block.paint(true);
  }

  /** A line from where a held point was to where it would go. */
  trail(block: PlotBlock, cursor: Marks): Layer[] {
    if (this.held?.id === undefined || this.held.from.block !== block) return [];
    const { u, v } = this.held.from;
    const line = { x: [u, cursor.x[0]], y: [v, cursor.y[0]], starts: [0], dash: [3, 3], fill: 0 };
    return [
      { ...cursor, ...line, type: "Paths" },
      { ...cursor, shape: 0, size: 7, width: 2.5 },
    ];
  }
}
