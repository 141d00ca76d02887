// Small helpers for building the page. Children that are strings go in as text, never as HTML.

export type Child = Node | string | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | null | undefined | ((event: never) => unknown)>;

const nodesOf = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(nodesOf) : child ? [child] : [];

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

export const button = (label: Child, onclick: () => unknown, attributes: Attributes = {}) =>
  el("button", { type: "button", onclick, ...attributes }, label);
export const linkButton = (label: Child, onclick: () => unknown, attributes: Attributes = {}) =>
  button(label, onclick, { class: "link", ...attributes });
export const field = (label: string, ...inputs: Child[]) =>
  el("label", { class: "field" }, el("span", {}, label), inputs);
export const hint = (text: string) => el("p", { class: "hint" }, text);

export function checkbox(label: string, checked: boolean, set: (on: boolean) => unknown) {
  const input: HTMLInputElement = el("input", { type: "checkbox", checked, onchange: () => set(input.checked) });
  return field(label, input);
}

export function choice(
  options: string[][],
  value: string,
  set: (value: string) => unknown,
  attributes: Attributes = {},
) {
  const items = options.map(([option, label]) =>
    el("option", { value: option, selected: option === value }, label ?? option),
  );
  const select: HTMLSelectElement = el("select", { onchange: () => set(select.value), ...attributes }, items);
  return select;
}

/** Seen from outside a component, `event.target` would be the component itself. */
export const targetOf = (event: Event) => event.composedPath()[0] as HTMLElement;

/** Replaces an element's content, and puts the focus back in the same place, with what was being typed there. */
export function refill(element: HTMLElement, fill: Child, { isHtml = false } = {}): void {
  const focusable = () => [...element.querySelectorAll<HTMLElement>("button, input, select, textarea, summary")];
  const focused = (element.getRootNode() as Document).activeElement as HTMLElement;
  const place = element.contains(focused) ? focusable().indexOf(focused) : -1;
  const isTyping =
    place >= 0 && focused instanceof HTMLInputElement && focused.type === "text" && "typed" in focused.dataset;
  if (isTyping) focused.dataset.replaced = ""; // losing the focus must not send half a value
  if (isHtml) element.innerHTML = String(fill);
  else element.replaceChildren(...nodesOf(fill));
  const heir = place >= 0 ? focusable()[place] : null;
  heir?.focus({ preventScroll: true });
  if (isTyping && heir instanceof HTMLInputElement && heir.name === focused.name) {
    heir.value = focused.value;
    heir.dataset.typed = "";
  }
}

export function saveFile(name: string, blob: Blob): void {
  const link = el("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** Also selects the text, since a page inside another may be denied the clipboard. */
export async function copyText(trigger: HTMLElement): Promise<void> {
  const text = trigger.nextElementSibling as HTMLElement;
  getSelection()?.selectAllChildren(text);
  const copied = await navigator.clipboard?.writeText(text.textContent).then(
    () => true,
    () => false,
  );
  trigger.textContent = copied || document.execCommand("copy") ? "Copied" : "Selected";
}

export const pause = (milliseconds: number) => new Promise((resume) => setTimeout(resume, milliseconds));
export const randomName = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
