// Adding, moving, relabelling and deleting points. Each stroke becomes one step of datasets/edits.py.

import { button, type Child, el, refill, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Layer, Marks } from "../picture.ts";
import type { Action } from "../protocol.ts";
import type { PlotBlock } from "./plot.ts";
import { pixelsBetween, type Spot, STILL_PIXELS, valuesAt } from "./pointing.ts";

const TOOLS = { add: "Add", move: "Move", label: "Relabel", delete: "Delete" };
const [GRAB_PIXELS, MOUSE_PIXELS] = [14, 8];
const [FEW, CROWD] = [100, 600];
const SLIP_PIXELS = 8; // with the tools off, a click that slips this far is still a click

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
      if (event.key === "Escape" && this.held) {
        lab.pointing.letGo();
        event.stopImmediatePropagation(); // or it would end a lecture too
      }
      if (!isUndo || this.held || !(this.isOn || lab.dragging.offersUndo)) return;
      if (targetOf(event).matches("input[type=text], textarea")) return;
      event.preventDefault();
      lab.store.ask({ edit: "undo" });
    });
  }

  private turn(isOn: boolean): void {
    this.isOn = isOn;
    this.show();
    this.lab.foot.show();
    this.lab.showFrame();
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
  private pointNear(spot: Spot, reach = GRAB_PIXELS): number | undefined {
    const { x, y, ids, during } = spot.block.plot.handles ?? { x: [], y: [], ids: [], during: [] };
    const rows = this.lab.dials.rowsShowing(during, ids.length);
    const away = rows.map((row) => pixelsBetween(spot, x[row], y[row]));
    return ids[rows[away.lastIndexOf(Math.min(reach * this.lab.palette.scale, ...away))]];
  }

  /** With the tools off, a mouse can still pick a point up. Where a drag also pans, or in a crowd, it must aim.
   * Where a drag sweeps a slider, that comes first among all but a few points. */
  canGrab(spot: Spot): boolean {
    const { handles, scrub } = spot.block.plot;
    if (!handles || !this.lab.store.screen.drawing) return false;
    if (scrub && handles.ids.length > FEW) return false;
    const frame = scrub ? this.lab.dials.frameOf(scrub.slider) : 0;
    if (scrub && pixelsBetween(spot, scrub.x[frame], scrub.y?.[frame] ?? spot.v) < MOUSE_PIXELS) return false;
    const mustAim = handles.ids.length > (spot.block.zooming.isZoomed ? FEW : CROWD);
    return this.pointNear(spot, mustAim ? MOUSE_PIXELS / 2 : MOUSE_PIXELS) !== undefined;
  }

  private action({ block }: Spot, ...step: unknown[]): Action {
    return { edit: step, set: { ...block.plot.handles?.keeps } };
  }

  private placeOf(spot: Spot): Record<string, number> {
    const features = spot.block.plot.handles?.features ?? [];
    return Object.fromEntries(features.map((name, axis) => [name, valuesAt(spot)[axis]]));
  }

  startStroke(spot: Spot): void {
    this.held = { from: spot, id: this.pointNear(spot) };
  }

  /** A drag moves a point whatever the tool. Returns whether this is one. */
  continueStroke(spot: Spot): boolean {
    const [{ held }, { dragging }] = [this, this.lab];
    if (held?.id === undefined || held.from.block !== spot.block || !spot.block.plot.handles) return false;
    if (!dragging.isOn && pixelsBetween(spot, held.from.u, held.from.v) <= (this.isOn ? STILL_PIXELS : SLIP_PIXELS))
      return false;
    dragging.moveTo(spot.block, this.action(spot, "move", held.id, this.placeOf(spot)));
    return true;
  }

  /** A click does what the tool says. Returns whether the stroke was used. */
  endStroke(spot: Spot): boolean {
    const [{ held }, { tool, className }, { dragging, store }] = [this, this.chosen, this.lab];
    const edit = (...step: unknown[]) => store.ask(this.action(spot, ...step));
    this.held = null;
    if (!held) return false;
    if (dragging.isOn) {
      dragging.drop(this.action(spot, "move", held.id, this.placeOf(spot)));
      // So that it can be picked up again before its picture has come.
      const { x = [], y = [], ids = [] } = spot.block.plot.handles ?? {};
      const row = Array.from(ids).indexOf(held.id ?? -1);
      [x[row], y[row]] = [spot.u, spot.v];
    } else if (!this.isOn) return false;
    else if (tool === "add") edit("add", { ...spot.block.plot.handles?.elsewhere, ...this.placeOf(spot) }, className);
    else if (held.id !== undefined && tool === "label") edit("label", held.id, className);
    else if (held.id !== undefined && tool === "delete") edit("delete", held.id);
    return true;
  }

  dropStroke(): void {
    this.held = null;
    if (this.lab.dragging.isOn) this.lab.dragging.putBack();
  }

  /** Enter is a click. With the Move tool, one Enter picks a point up and the next puts it down. */
  strokeByKey(spot: Spot, key: string): void {
    const id = this.pointNear(spot);
    if (key === "Delete") id === undefined || this.held || this.lab.store.ask(this.action(spot, "delete", id));
    else if (this.held?.id !== undefined) this.endStroke(spot);
    else {
      this.startStroke(spot);
      if (this.chosen.tool !== "move") this.endStroke(spot);
    }
    spot.block.paint(true);
  }

  /** A ring round where the held point is going. It keeps up with the pointer, however slow the engine is. */
  ring(block: PlotBlock, cursor: Marks): Layer[] {
    const isHeld = this.held?.id !== undefined && this.held.from.block === block;
    return isHeld && (this.isOn || this.lab.dragging.isOn) ? [{ ...cursor, shape: 0, size: 11, width: 2.5 }] : [];
  }
}
