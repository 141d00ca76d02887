// Marks a form[data-answer] against the number and tolerance that Python gave it, and keeps the score.

const attempts = new Map(); // a form's dial -> { typed, outcome, unread }
const answering = { hasFocus: false }; // an element that is replaced loses the focus without a word
const VERDICTS = {
  right: "✓ Right.",
  wrong: "✗ Not right. Compare your steps with the solution.",
  skipped: "Not answered.",
};
const FLOAT_DUST = 1e-9;

/** 0.31, 0,31, 1/3 or 31%, perhaps followed by the unit. Anything else is NaN. */
function readNumber(typed, unit) {
  const number = String.raw`(\d+\.?\d*|\.\d+)`;
  const text = typed.trim().toLowerCase().replaceAll(",", ".").replace("−", "-");
  const parts = text.match(new RegExp(String.raw`^([+-]?)${number}\s*(?:/\s*${number}|(%))?\s*([a-z]*)$`));
  if (!parts) return NaN;
  const [, sign, above, below = 1, percent, word] = parts;
  return ["", unit, unit.replace(/s$/, "")].includes(word) ? Number(sign + above) / below / (percent ? 100 : 1) : NaN;
}

function attemptAt({ dataset }) {
  if (!attempts.has(dataset.dial)) attempts.set(dataset.dial, { typed: "", outcome: "", unread: false });
  return attempts.get(dataset.dial);
}

function markAnswer(form, { skipping }) {
  const attempt = attemptAt(form);
  if (attempt.outcome) return;
  const { answer, tolerance, unit } = form.dataset;
  const value = readNumber(attempt.typed, unit);
  if (skipping) attempt.outcome = "skipped";
  else if (!Number.isFinite(value))
    attempt.unread = true; // a slip of the finger costs nothing
  else attempt.outcome = Math.abs(value - answer) <= Number(tolerance) + FLOAT_DUST ? "right" : "wrong";
}

/** The page rebuilds a form whenever it comes back, so what was typed and earned is put back in. */
function showAttempt(form) {
  const { typed, outcome, unread } = attemptAt(form);
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "radio")
      Object.assign(input, { checked: input.value === typed, disabled: Boolean(outcome) && input.value !== typed });
    else Object.assign(input, { readOnly: Boolean(outcome) }, input.value !== typed && { value: typed });
  }
  // Truly disabled, a button would drop the keyboard's focus.
  for (const control of form.querySelectorAll("button")) control.ariaDisabled = String(Boolean(outcome));
  // The keyboard follows to a new question. On a touch screen that would cover the picture.
  const isNew = !("outcome" in form.dataset);
  if (isNew && answering.hasFocus && !matchMedia("(pointer: coarse)").matches)
    form.querySelector("input:enabled, button").focus({ preventScroll: true });
  form.dataset.outcome = outcome || (unread ? "unread" : "");
  const output = form.querySelector("output");
  const problem = typed.trim() ? "That could not be read as a number. " : "There is no answer yet. ";
  const verdict = VERDICTS[outcome] ?? (unread ? problem : "") + output.dataset.help;
  if (output.textContent !== verdict) output.textContent = verdict;
  if (outcome && !dials.has(form.dataset.dial)) {
    dials.set(form.dataset.dial, { frame: 0, count: 2 });
    showFrame();
  }
}

function showScore(score) {
  const outcomes = score.dataset.score.split(" ").map((dial) => attempts.get(dial)?.outcome ?? "");
  const [right, marked] = [outcomes.filter((outcome) => outcome === "right").length, outcomes.filter(Boolean).length];
  const pips = outcomes.map((outcome) => el("i", { "data-outcome": outcome, "aria-hidden": "true" }));
  refill(score, [el("span", {}, pips), el("b", {}, `Score ${right} of ${marked}`)]);
}

function showAnswers() {
  document.querySelectorAll("form[data-answer]").forEach(showAttempt);
  document.querySelectorAll("[data-score]").forEach(showScore);
}

document.addEventListener("focusin", ({ target }) => (answering.hasFocus = Boolean(target.closest("#stage"))));

document.addEventListener("input", ({ target }) => {
  if (!target.form?.dataset.answer) return;
  Object.assign(attemptAt(target.form), { typed: target.value, unread: false });
  showAnswers();
});

// A click and not a submit, which a sandboxed frame may forbid. Enter in a field clicks the first button.
document.addEventListener("click", (event) => {
  const control = event.target.closest("form[data-answer] button");
  if (!control) return;
  event.preventDefault();
  markAnswer(control.form, { skipping: control.name === "skip" });
  showAnswers();
});

new MutationObserver(showAnswers).observe(document.getElementById("stage"), { childList: true, subtree: true });
