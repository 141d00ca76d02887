// Real text in the page that follows the dials.

const readouts = new Map(); // element -> { text, html }

// Text that wraps in some frames and not in others would make the plots jump, so it only ever grows.
const steadyHeights = new ResizeObserver((entries) => {
  for (const { target } of entries)
    requestAnimationFrame(() => (target.style.minHeight = `${target.getBoundingClientRect().height}px`));
});

function setReadout(element, text, { steady = false } = {}) {
  readouts.set(element, { text, html: readouts.get(element)?.html });
  element.style.minHeight = "";
  if (steady) steadyHeights.observe(element);
  return element;
}

function releaseHeights() {
  for (const element of readouts.keys()) element.style.minHeight = "";
}

function updateReadouts() {
  for (const [element, readout] of readouts) {
    if (!element.isConnected) {
      readouts.delete(element);
      steadyHeights.unobserve(element);
      continue;
    }
    const html = htmlOf(readout.text);
    if (html === readout.html) continue;
    refill(element, (readout.html = html));
    if (!LIVE) removeDeadControls(element);
  }
}

/** An export has no Python, so what would need it is left out. */
function removeDeadControls(element) {
  for (const control of element.querySelectorAll("[data-set], [data-needs-python]")) {
    if (control.dataset.set && localPlan(JSON.parse(control.dataset.set))) continue;
    if (control.closest("li, td")) control.replaceWith(el("span", {}, control.textContent));
    else control.remove();
  }
}
