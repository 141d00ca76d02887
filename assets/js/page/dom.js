// Small helpers for building the page. Children that are strings go in as text, never as HTML.

const byId = (id) => document.getElementById(id);

function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

const button = (label, onclick, attributes = {}) => el("button", { type: "button", onclick, ...attributes }, label);
const field = (label, ...inputs) => el("label", { class: "field" }, el("span", {}, label), inputs);
const checkbox = (label, checked, set) =>
  field(label, el("input", { type: "checkbox", checked, onchange: (event) => set(event.target.checked) }));

/** Replaces an element's content, and puts the focus back in the same place. */
function refill(element, fill) {
  const focusable = () => [...element.querySelectorAll("button, input, select, textarea, summary")];
  const place = element.contains(document.activeElement) ? focusable().indexOf(document.activeElement) : -1;
  if (typeof fill === "string") element.innerHTML = fill;
  else element.replaceChildren(...fill.flat(Infinity).filter(Boolean));
  if (place >= 0) focusable()[place]?.focus({ preventScroll: true });
}

function openDialog(title, content, className = "") {
  const dialog = Object.assign(byId("dialog"), { className });
  refill(dialog, [
    el(
      "div",
      { class: "dialog-heading" },
      el("h2", { id: "dialog-title" }, title),
      button("Close", () => dialog.close()),
    ),
    content,
  ]);
  if (!dialog.open) dialog.showModal();
}

function showMessages(messages) {
  const row = (text) => {
    const message = el(
      "p",
      { class: "message" },
      el("span", {}, text),
      button("Dismiss", () => message.remove(), { class: "link" }),
    );
    return message;
  };
  refill(byId("messages"), messages.map(row));
}

function saveFile(name, blob) {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Also selects the text, since a page inside another may be denied the clipboard. */
async function copyText(trigger) {
  const text = trigger.nextElementSibling;
  getSelection().selectAllChildren(text);
  const copied = await navigator.clipboard?.writeText(text.textContent).then(
    () => true,
    () => false,
  );
  trigger.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected";
}
