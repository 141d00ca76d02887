// What stands round the stage: title, notes, fold-outs, the tour's bar and the settings that need no Python.

function showSurroundings(sheet) {
  const { picture } = sheet;
  byId("title").textContent = sheet.title;
  document.title = `${sheet.title} · Boundary Lab`;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.dataset.view === sheet.view) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  setReadout(byId("sentence"), picture.sentence, { steady: true });
  setReadout(byId("actions"), picture.actions);
  setReadout(byId("legend"), picture.legend);
  const notes = [...sheet.notes, picture.conventions, sheet.credit].filter(Boolean).join(" ");
  refill(byId("notes"), [
    el(
      "span",
      { class: "for-the-author" },
      sheet.reading_notes.map((note) => `${note} `),
    ),
    notes,
  ]);
  byId("notes").tabIndex = byId("notes").scrollHeight > byId("notes").clientHeight ? 0 : -1;
  showFolds(picture);
  showTour(sheet.step);
  showSettings();
}

function showFolds(picture, open = document.querySelector(".fold")?.dataset.title) {
  const folds = picture.details.map(({ title, body }) => {
    const toggle = () => {
      showFolds(picture, title === open ? null : title);
      updateReadouts();
    };
    const panel =
      title === open &&
      setReadout(
        el("div", { class: "fold", tabindex: 0, role: "region", "aria-label": title, "data-title": title }),
        body,
      );
    return [button(title, toggle, { class: "link", "aria-expanded": String(title === open) }), panel];
  });
  const hasPlots = picture.blocks.some((block) => block.type === "Plot");
  refill(byId("folds"), [folds, hasPlots && button("Numbers", showNumbers, { class: "link" })]);
}

function showNumbers() {
  const hidden = page.sheet.picture.toggles.find(({ name, key }) => key && name !== "regions" && !frameOf(name));
  if (hidden)
    return openDialog(
      "The numbers are hidden too",
      el("p", {}, `They would give away what “${hidden.label}” hides. Press ${hidden.key.toUpperCase()} to reveal it.`),
      "narrow",
    );
  const tables = plotBlocks().map(({ plot, description }) => {
    const head = el(
      "tr",
      {},
      plot.numbers.map(([heading]) => el("th", { scope: "col" }, heading)),
    );
    const rows = plot.numbers[0][1].map((_, row) =>
      el(
        "tr",
        {},
        plot.numbers.map(([, cells]) => el("td", {}, cells[row])),
      ),
    );
    return el(
      "div",
      { tabindex: 0 },
      el("table", {}, el("caption", {}, description.textContent.split(". ")[0]), head, rows),
    );
  });
  openDialog("The numbers behind each plot", el("div", { class: "numbers" }, tables));
}

function showTour(step) {
  const tour = byId("tour");
  tour.hidden = !step;
  if (!step) return;
  const go = (label, by, css) =>
    button(label, () => stepTour(by), { class: css, disabled: step.number + by < 1 || step.number + by > step.of });
  refill(tour, [
    el("p", { "aria-live": "polite" }, el("b", {}, `${step.number} of ${step.of}. `), step.text),
    go("Previous", -1),
    go("Next step", 1, "primary"),
    LIVE && button("Leave", leaveTour, { class: "link" }),
  ]);
}

function stepTour(by) {
  const { number, of } = page.sheet.step;
  if (number + by >= 1 && number + by <= of) change({ step: String(number + by) });
}

function showSettings() {
  const toggles = page.sheet.picture.toggles.map((toggle) =>
    checkbox(toggle.label, frameOf(toggle.name) === 1, () => flip(toggle)),
  );
  const themes = ["auto", "light", "dark"].map((theme) => el("option", { selected: theme === page.look.theme }, theme));
  refill(byId("settings"), [
    LIVE && foldedControls(),
    el("h2", {}, "Show"),
    toggles,
    field("Theme", el("select", { onchange: (event) => change({ theme: event.target.value }) }, themes)),
    !LIVE && [button("Save as PNG", savePng), button("Save as SVG", saveSvg)],
  ]);
}

const namesIn = (list) => list.split(",").filter(Boolean);

function isOn(toggle) {
  return toggle.on ? !namesIn(page.look.hide).includes(toggle.name) : namesIn(page.look.show).includes(toggle.name);
}

function flip(toggle) {
  if (toggle.hiding_sets && isOn(toggle)) change(toggle.hiding_sets);
  const setting = toggle.on ? "hide" : "show";
  const names = namesIn(page.look[setting]);
  change({
    [setting]: (names.includes(toggle.name)
      ? names.filter((name) => name !== toggle.name)
      : [...names, toggle.name]
    ).join(),
  });
}

function listenToSurroundings() {
  byId("open-settings").addEventListener("click", ({ target }) => {
    byId("settings").hidden = !byId("settings").hidden;
    target.setAttribute("aria-expanded", String(!byId("settings").hidden));
  });
  byId("dialog").addEventListener("mousedown", ({ target, clientX, clientY }) => {
    const box = target.getBoundingClientRect();
    if (
      target === byId("dialog") &&
      (clientX < box.left || clientX > box.right || clientY < box.top || clientY > box.bottom)
    )
      target.close();
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("summary")) byId("more-views")?.removeAttribute("open");
    const control = target.closest("[data-set], [data-copy]");
    if (control?.dataset.set) change(JSON.parse(control.dataset.set));
    else if (control) copyText(control);
  });
  document.addEventListener(
    "change",
    ({ target }) => target.dataset.setting && change({ [target.dataset.setting]: target.value }),
  );
}
