// Form fields for the settings that controls.py describes: a few beside the title, and the rest in a side panel.

import { button, type Child, checkbox, choice, el, field, refill } from "../dom.ts";
import type { Explorer } from "../explorer.ts";
import type { Control } from "../protocol.ts";
import { isOn } from "../state/plan.ts";
import { anotherSample, openDataPicker } from "./data-picker.ts";
import { savePicture } from "./snapshot.ts";

type Features = Control & { kind: "features" };

const MOST_EXTRA_FEATURES = 200;

/** 0,5 is a half. 1,000 is left for Python to refuse, since it could be either. */
export const withDecimalPoint = (typed: string) =>
  typed.trim().replace(/^(-?\d*),(\d{1,2}|\d{4,})$|^(-?0),(\d{3})$/, "$1$3.$2$4");

export function controlField(lab: Explorer, control: Control, afterwards = () => {}): HTMLElement {
  const [{ name, label, doc }, { store }] = [control, lab];
  const set = (text: string) => {
    store.change({ [name]: text });
    afterwards();
  };
  if (control.kind === "features") return featureFields(lab, control);
  const [value, about] = [String(store.pending[name] ?? store.look[name] ?? control.value), { name, title: doc }];
  if (control.kind === "switch") return checkbox(label, value === "1", (on) => set(on ? "1" : "0"));
  if (control.kind === "choice") return field(label, choice(control.options, value, set, about));
  if (control.kind === "number" || control.kind === "text") {
    const input = el("input", { type: "text", value, placeholder: control.example, ...about });
    const send = () => {
      if (!("typed" in input.dataset) || "replaced" in input.dataset) return;
      delete input.dataset.typed;
      set(control.kind === "number" ? withDecimalPoint(input.value) : input.value);
    };
    input.addEventListener("input", () => Object.assign(input.dataset, { typed: "" }));
    input.addEventListener("keydown", ({ key }) => key === "Enter" && send());
    input.addEventListener("blur", send);
    return field(label, input);
  }
  const opener = button(control.value, () => openDataPicker(lab), {
    class: "opens",
    "aria-label": `Data: ${control.value}`,
  });
  return el("span", { class: "field" }, el("span", {}, label), opener);
}

/** One picker for each axis. Picking the other axis's feature swaps them. */
function featureFields({ store }: Explorer, { label, value, options }: Features): HTMLElement {
  const picker = (axis: number, name: string) => {
    const pick = (feature: string) => {
      const next = value.map((other) => (other === feature ? value[axis] : other));
      next[axis] = feature;
      store.ask({ set: { features: next.filter(Boolean) } });
    };
    return choice([...(axis ? [["", "(none)"]] : []), ...options.map((option) => [option])], value[axis] ?? "", pick, {
      "aria-label": name,
    });
  };
  return el("span", { class: "field" }, el("span", {}, label), picker(0, "Feature across"), picker(1, "Feature up"));
}

function furtherFeatures({ store }: Explorer, { value, options }: Features): Child {
  const others = options.filter((name) => !value.slice(0, 2).includes(name)).slice(0, MOST_EXTRA_FEATURES);
  const chosen = () => (store.pending.features as string[] | undefined) ?? value;
  const use = (name: string) => (on: boolean) =>
    store.ask({ set: { features: [...chosen().filter((other) => other !== name), ...(on ? [name] : [])] } });
  const boxes = others.map((name) => checkbox(name, chosen().includes(name), use(name)));
  return (
    others.length > 0 &&
    el("details", { open: value.length > 2 }, el("summary", {}, "Further features, off the plane"), boxes)
  );
}

export class Controls {
  readonly main = el("div", { id: "controls" });
  readonly panel = el("aside", { id: "settings", "aria-label": "Settings", hidden: true });
  readonly opener = button("Settings", () => this.toggle(), { id: "open-settings", "aria-expanded": "false" });
  private readonly lab: Explorer;

  constructor(lab: Explorer) {
    this.lab = lab;
  }

  private toggle(): void {
    this.panel.hidden = !this.panel.hidden;
    this.opener.ariaExpanded = String(!this.panel.hidden);
    this.show();
  }

  show(): void {
    const [{ lab }, { store }] = [this, this.lab];
    const { controls = [], picture } = store.screen;
    const fieldsOf = (test: (control: Control) => boolean) =>
      controls
        .filter(test)
        .sort((a, b) => a.main - b.main)
        .map((control) => controlField(lab, control));
    refill(
      this.main,
      fieldsOf(({ main }) => main >= 0),
    );
    if (this.panel.hidden) return;
    const features = controls.find((control) => control.kind === "features");
    const section = (group: string, ...extras: Child[]) => {
      const fields = fieldsOf((control) => control.group === group && control.main < 0);
      return fields.length > 0 && [el("h2", {}, group), fields, extras];
    };
    refill(this.panel, [
      section("Model"),
      section("Data", features && furtherFeatures(lab, features), anotherSample(lab)),
      el("h2", {}, "Show"),
      picture.toggles.map((toggle) => checkbox(toggle.label, isOn(toggle, store.look), () => store.flip(toggle))),
      field(
        "Theme",
        choice([["auto"], ["light"], ["dark"]], store.look.theme || "auto", (theme) => store.change({ theme })),
      ),
      !lab.isLive &&
        (["png", "svg"] as const).map((kind) => button(`Save as ${kind.toUpperCase()}`, () => savePicture(lab, kind))),
    ]);
  }
}
