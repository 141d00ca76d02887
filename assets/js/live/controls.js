// Form fields for the settings that controls.py describes.

const MOST_EXTRA_FEATURES = 200;

const csvLine = (names) => names.map((name) => (/[",]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join();

function choice(options, value, onchange, attributes = {}) {
  const items = options.map(([option, label]) => el("option", { value: option, selected: option === value }, label));
  return el("select", { onchange: (event) => onchange(event.target.value), ...attributes }, items);
}

/** `set` takes the setting's new text. */
function controlField(control, set = (text) => change({ [control.name]: text })) {
  const { name, label, kind, value, doc } = control;
  const about = { name, title: doc };
  if (kind === "switch") return checkbox(label, value === "1", (on) => set(on ? "1" : ""));
  if (kind === "choice") return field(label, choice(control.options, value, set, about));
  if (kind === "features") return featureFields(control, set);
  if (kind === "data") {
    return el(
      "span",
      { class: "field" },
      el("span", {}, label),
      button(value, openDataPicker, { class: "opens", "aria-label": `Data: ${value}` }),
    );
  }
  const typed = ({ target }) =>
    set(
      kind === "number"
        ? target.value.trim().replace(/^(-?\d*),(\d{1,2}|\d{4,})$|^(-?0),(\d{3})$/, "$1$3.$2$4")
        : target.value,
    );
  return field(label, el("input", { type: "text", value, placeholder: control.example, onchange: typed, ...about }));
}

/** One picker for each axis. Picking the other axis's feature swaps them. */
function featureFields({ label, value, options }, set) {
  const picker = (axis, name) => {
    const pick = (feature) => {
      const next = value.map((other) => (other === feature ? value[axis] : other));
      next[axis] = feature;
      set(csvLine(next.filter(Boolean)));
    };
    const offered = [...(axis ? [["", "(none)"]] : []), ...options.map((option) => [option, option])];
    return choice(offered, value[axis] ?? "", pick, { "aria-label": name });
  };
  return el("span", { class: "field" }, el("span", {}, label), picker(0, "Feature across"), picker(1, "Feature up"));
}

function furtherFeatures({ value, options }) {
  const others = options.filter((name) => !value.slice(0, 2).includes(name)).slice(0, MOST_EXTRA_FEATURES);
  const use = (name) => (on) =>
    change({ features: csvLine(on ? [...value, name] : value.filter((other) => other !== name)) });
  const boxes = others.map((name) => checkbox(name, value.includes(name), use(name)));
  return (
    others.length > 0 &&
    el("details", { open: value.length > 2 }, el("summary", {}, "Further features, off the plane"), boxes)
  );
}

function mainControls(sheet) {
  return sheet.controls
    .filter(({ main }) => main >= 0)
    .sort((a, b) => a.main - b.main)
    .map((control) => controlField(control));
}

const anotherSample = () =>
  button("Draw another sample", () => change({ seed: String((page.sheet.seed + 1) % 2 ** 32) }));

function foldedControls() {
  const { controls, generated } = page.sheet;
  const features = controls.find(({ kind }) => kind === "features");
  return ["Model", "Data"].map((group) => {
    const fields = controls
      .filter((control) => control.group === group && control.main < 0)
      .map((control) => controlField(control));
    const extras = group === "Data" && [features && furtherFeatures(features), generated && anotherSample()];
    return fields.length > 0 && [el("h2", {}, group), fields, extras];
  });
}

function openDataPicker() {
  const { takes, data_name, controls, generated } = page.sheet;
  const suits = (tile) =>
    (takes.label === "any" || takes.label === tile.label) && (takes.categories || !tile.categories);
  const tiles = facts.tiles.filter(suits).map(({ name, title, about, thumbnail }) => {
    const tile = button([el("b", {}, title), el("span", { class: "hint" }, about)], () => change({ data: name }), {
      class: `tile ${name === data_name ? "chosen" : ""}`,
    });
    tile.insertAdjacentHTML("afterbegin", thumbnail);
    return tile;
  });
  const own = button("Use your own data", () => change({ view: "data" }), { class: "primary" });
  const { lastOwn } = live;
  const back =
    lastOwn?.name &&
    !page.sheet.private &&
    button(`Back to ${lastOwn.name}`, () => askToChange({ state: { ...lastOwn.state, view: page.sheet.view } }));
  const sampling = controls
    .filter(({ name }) => name === "rows" || name === "noise")
    .map((control) => controlField(control));
  const content = el(
    "div",
    {},
    el("div", { class: "tiles" }, tiles),
    el("div", { class: "buttons" }, own, back, sampling, generated && anotherSample()),
  );
  content.addEventListener("click", ({ target }) => target.closest("button") && byId("dialog").close());
  openDialog("Choose data", content);
}
