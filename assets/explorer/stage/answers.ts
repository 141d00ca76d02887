// Marks a form[data-answer] against the number and tolerance that Python gave it, and keeps the score.

import { el, refill, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";

const VERDICTS: Record<string, string> = {
  right: "✓ Right.",
  wrong: "✗ Not right. Compare your steps with the solution.",
  skipped: "Not answered.",
};
const FLOAT_DUST = 1e-9;

/** 0.31, 0,31, 1/3 or 31%, perhaps followed by the unit. Anything else is NaN. */
export function readNumber(typed: string, unit: string): number {
  const number = String.raw`(\d+\.?\d*|\.\d+)`;
  const text = typed.trim().toLowerCase().replaceAll(",", ".").replace("−", "-");
  const [, sign, above, below = 1, percent, word] =
    text.match(new RegExp(String.raw`^([+-]?)${number}\s*(?:/\s*${number}|(%))?\s*([a-z]*)$`)) ?? [];
  return ["", unit, unit.replace(/s$/, "")].includes(word)
    ? Number(sign + above) / Number(below) / (percent ? 100 : 1)
    : Number.NaN;
}

export class Answers {
  private readonly lab: Explorer;
  /** By each form's dial. */
  private readonly attempts = new Map<string, { typed: string; outcome: string; isUnread: boolean }>();
  private hasFocus = false; // an element that is replaced loses the focus without a word

  constructor(lab: Explorer) {
    const stage = lab.stage.element;
    this.lab = lab;
    lab.listen(document, "focusin", (event) => {
      this.hasFocus = event.composedPath().includes(stage);
    });
    lab.listen(stage, "input", (event) => {
      const { form, value } = targetOf(event) as HTMLInputElement;
      if (!form?.dataset.answer) return;
      Object.assign(this.attemptAt(form), { typed: value, isUnread: false });
      this.show();
    });
    // A click and not a submit, which a sandboxed frame may forbid. Enter in a field clicks the first button.
    lab.listen(stage, "click", (event) => {
      const control = targetOf(event).closest<HTMLButtonElement>("form[data-answer] button");
      if (!control?.form) return;
      event.preventDefault();
      this.mark(control.form, control.name === "skip");
      this.show();
    });
  }

  private attemptAt({ dataset: { dial = "" } }: HTMLElement) {
    const attempt = this.attempts.get(dial) ?? { typed: "", outcome: "", isUnread: false };
    this.attempts.set(dial, attempt);
    return attempt;
  }

  private mark(form: HTMLElement, isSkipping: boolean): void {
    const [attempt, { answer, tolerance, unit = "" }] = [this.attemptAt(form), form.dataset];
    const miss = Math.abs(readNumber(attempt.typed, unit) - Number(answer));
    if (attempt.outcome) return;
    if (isSkipping) attempt.outcome = "skipped";
    else if (Number.isFinite(miss)) attempt.outcome = miss <= Number(tolerance) + FLOAT_DUST ? "right" : "wrong";
    else attempt.isUnread = true; // a slip of the finger costs nothing
  }

  show(): void {
    for (const form of this.lab.root.querySelectorAll<HTMLElement>("form[data-answer]")) this.showAttempt(form);
    for (const score of this.lab.root.querySelectorAll<HTMLElement>("[data-score]")) {
      const outcomes = (score.dataset.score ?? "").split(" ").map((dial) => this.attempts.get(dial)?.outcome ?? "");
      const [right, marked] = [
        outcomes.filter((outcome) => outcome === "right").length,
        outcomes.filter(Boolean).length,
      ];
      const pips = outcomes.map((outcome) => el("i", { "data-outcome": outcome, "aria-hidden": "true" }));
      refill(score, [el("span", {}, pips), el("b", {}, `Score ${right} of ${marked}`)]);
    }
  }

  /** The page rebuilds a form whenever it comes back, so what was typed and earned is put back in. */
  private showAttempt(form: HTMLElement): void {
    const [{ typed, outcome, isUnread }, { dial = "" }] = [this.attemptAt(form), form.dataset];
    for (const input of form.querySelectorAll("input")) {
      if (input.type === "radio")
        Object.assign(input, { checked: input.value === typed, disabled: Boolean(outcome) && input.value !== typed });
      else Object.assign(input, { readOnly: Boolean(outcome) }, input.value !== typed && { value: typed });
    }
    // Truly disabled, a button would drop the keyboard's focus.
    for (const control of form.querySelectorAll("button")) control.ariaDisabled = String(Boolean(outcome));
    // The keyboard follows to a new question. On a touch screen that would cover the picture.
    if (!("outcome" in form.dataset) && this.hasFocus && !matchMedia("(pointer: coarse)").matches) {
      form.querySelector<HTMLElement>("input:enabled, button")?.focus({ preventScroll: true });
    }
    form.dataset.outcome = outcome || (isUnread ? "unread" : "");
    const output = form.querySelector("output") as HTMLElement;
    const problem = typed.trim() ? "That could not be read as a number. " : "There is no answer yet. ";
    const verdict = VERDICTS[outcome] ?? (isUnread ? problem : "") + output.dataset.help;
    if (output.textContent !== verdict) output.textContent = verdict;
    if (outcome && !this.lab.dials.has(dial)) {
      this.lab.dials.set(dial, { frame: 0, count: 2 });
      this.lab.showFrame();
    }
  }
}
