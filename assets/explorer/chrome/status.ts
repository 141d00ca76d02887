// Messages, and the word on what is waiting for the engine.

import { type Child, el, linkButton, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Action } from "../protocol.ts";

const OUTAGES: Record<string, string> = {
  down: "No connection to the server. Sliders still work, and the page will reconnect by itself.",
  gone: "No connection to Python. Sliders still work. Reload the page to reconnect.",
};

export class Status {
  readonly messages = el("div", { id: "messages", role: "alert" });
  readonly element = el("div", { id: "status", role: "status" });
  private readonly lab: Explorer;
  private said = "";
  private readonly progress = el("progress", { "aria-label": "Loading" });
  private loading = "";

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  /** Notes are for whoever wrote the link, and not for the class. */
  tell(notices: string[], notes: string[] = [], extra?: Child): void {
    const row = (text: string, css: string) => {
      const message: HTMLElement = el(
        "p",
        { class: css },
        el("span", {}, text),
        extra || linkButton("Dismiss", () => message.remove()),
      );
      return message;
    };
    refill(this.messages, [
      notices.map((text) => row(text, "message")),
      notes.map((text) => row(text, "message note for-the-author")),
    ]);
  }

  /** While a host gets its engine ready. With no share, the bar only shows that something is happening. */
  showLoading(words: string, share?: number): void {
    this.loading = words;
    if (share === undefined) this.progress.removeAttribute("value");
    else this.progress.value = share;
    this.show();
  }

  show(): void {
    const { line, store, root, stages, dragging } = this.lab;
    Object.assign(root.dataset, { line: line.status, waiting: line.tasks });
    const [outage, changes] = [
      OUTAGES[line.status],
      [...new Set(store.waiting.flatMap(({ action }) => this.inWords(action)))],
    ];
    if (!changes.length && stages.next === "frames") changes.push("the slider's other frames");
    const waiting = changes.length ? `Not shown yet: ${changes.join(", ")}. ` : "";
    const isAwaited = line.tasks > 0 && (line.spare !== "stage" || stages.next === "frames");
    const isSlow = (line.isSlow || this.loading) && isAwaited && !(line.spare === "drag" && dragging.isShown);
    const words = outage ? `${outage} ${waiting}` : isSlow ? `${this.loading || "Working…"} ${waiting}` : "";
    if (words === this.said) return;
    this.said = words;
    // A later stage needs no Cancel, since it gives way to anything else.
    const cancel =
      line.tasks > Number(Boolean(line.spare)) && store.screen && linkButton("Cancel", () => line.cancel());
    refill(this.element, words && el("p", { class: !outage && "busy" }, words, cancel, this.loading && this.progress));
    for (const control of root.querySelectorAll("#controls [name], #settings [name]")) {
      control.classList.toggle("pending", Boolean(words) && (control.getAttribute("name") ?? "") in store.pending);
    }
  }

  private inWords({ set = {}, edit, upload }: Action): string[] {
    if (edit || upload) return [upload ? "your file" : "your drawing"];
    return Object.entries(set).map(([name, value]) => {
      const control = this.lab.store.screen?.controls?.find((one) => one.name === name);
      const text =
        control?.kind === "choice" ? control.options.find(([option]) => option === value)?.[1] : String(value);
      if (name === "point" || name === "zoom") return name === "point" ? "the test point" : "the zoomed regions";
      return `${(control?.label ?? name).toLowerCase()} ${text && text.length < 30 ? `= ${text}` : ""}`.trim();
    });
  }
}
