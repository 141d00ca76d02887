// The lecture hall: full screen, a clicker, and one key for each thing to hide.

import { button, checkbox, el, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";

export class Keys {
  readonly buttons = [
    button("Lecture", () => this.setLecture(true), { id: "start-lecture" }),
    button("?", () => this.showList(), { id: "open-keys", "aria-label": "Keys" }),
  ];
  readonly leave = button("Leave lecture", () => this.setLecture(false), { id: "end-lecture" });
  private readonly lab: Explorer;
  private lettersAreOn = true;
  private hasAskedForFullScreen = false;

  constructor(lab: Explorer) {
    this.lab = lab;
    lab.listen(lab.host.territory, "click", (event) => {
      this.followLecture(true);
      // After a mouse click in a lecture, Space should play the sweep and not press that button again.
      if (event.detail && this.isLecturing && targetOf(event).closest("button"))
        lab.root.focus({ preventScroll: true });
    });
    lab.listen(lab.host.territory, "keydown", (event) => {
      if (!lab.store.screen || event.ctrlKey || event.metaKey || event.altKey || lab.dialog.element.open) return;
      const act = this.actionFor(event.key, targetOf(event));
      if (!act) return;
      event.preventDefault();
      event.stopPropagation(); // a notebook has its own use for these keys
      act();
      this.followLecture(true);
    });
  }

  private get isLecturing(): boolean {
    return this.lab.store.look.lecture === "1";
  }

  private setLecture(on: boolean): void {
    this.lab.store.change({ lecture: on ? "1" : "" });
    this.lab.root.focus({ preventScroll: true }); // the control that had the focus may be hidden now
  }

  /** Browsers allow full screen only on a key press or a click, so a link with lecture=1 waits for the first. */
  followLecture(isByHand = false): void {
    const { territory } = this.lab.host;
    if (!this.isLecturing) {
      this.hasAskedForFullScreen = false;
      if (territory.matches(":fullscreen")) document.exitFullscreen();
    } else if (isByHand && !this.hasAskedForFullScreen && document.fullscreenEnabled) {
      this.hasAskedForFullScreen = true;
      territory.requestFullscreen().then(
        () => this.followLecture(),
        () => {},
      );
    }
  }

  private actionFor(key: string, target: HTMLElement): (() => void) | false | undefined {
    const { store, sliders, stage, tour } = this.lab;
    const [slider] = sliders.rows;
    const step = (by: number) =>
      slider &&
      (() => {
        slider.pause();
        slider.step(by);
      });
    if (key === "PageDown" || key === "PageUp")
      return store.step ? () => tour.go(key === "PageUp" ? -1 : 1) : step(key === "PageUp" ? -1 : 1);
    if (target.matches("textarea, input[type=text]")) return false;
    if (key === " ")
      return (
        !target.matches("button, summary, select, input:not([type=range])") && slider && (() => slider.playOrPause())
      );
    if (key === "ArrowRight" || key === "ArrowLeft")
      return !target.matches("input") && step(key === "ArrowLeft" ? -1 : 1);
    if (key === "Escape") return this.isLecturing && (() => this.setLecture(false));
    if (!this.lettersAreOn) return false;
    if (key === "?") return () => this.showList();
    if (key.toLowerCase() === "l") return () => this.setLecture(!this.isLecturing);
    const zooming = stage.plots.find((block) => block.zooming.isOffered)?.zooming;
    if ("+=-0".includes(key)) return zooming && (() => zooming.press(key));
    const toggle = store.screen.picture.toggles.find((one) => one.key === key.toLowerCase());
    return toggle && (() => store.flip(toggle));
  }

  private showList(): void {
    const toggles = this.lab.store.screen?.picture.toggles.filter((toggle) => toggle.key) ?? [];
    const rows = [
      ["Page Down, Page Up", "Step the slider, or a tour. A clicker sends these"],
      ["→ ←", "Step the slider"],
      ["Space", "Play or pause a sweep"],
      ["L", "Lecture mode on or off"],
      ...toggles.map((toggle) => [toggle.key.toUpperCase(), `Hide or reveal: ${toggle.label.toLowerCase()}`]),
      ["+ − 0", "Zoom the plane in, out, or back. So do Ctrl with the wheel, and a pinch"],
      ["Drag a point", "Move it. Escape puts it back, and Ctrl + Z undoes the move"],
      ["Drag elsewhere, Shift + drag", "Pan a zoomed plane"],
      ["Tab, arrows, Enter", "Move to a plot, move the test point or choose a node, and pin it"],
      ["?", "This list"],
    ].map(([key, does]) => el("tr", {}, el("th", { scope: "row" }, el("kbd", {}, key)), el("td", {}, does)));
    const letters = checkbox("Single letters act as keys", this.lettersAreOn, (on) =>
      Object.assign(this, { lettersAreOn: on }),
    );
    this.lab.dialog.open("Keys", [el("table", {}, rows), letters], { isSlim: true });
  }
}
