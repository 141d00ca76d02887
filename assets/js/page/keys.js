// The lecture hall: full screen, a clicker, and one key for each thing to hide.

const keys = { lettersOn: true, wantsFullScreen: true };

function setLecture(on) {
  change({ lecture: on ? "1" : "" });
  keys.wantsFullScreen = on;
  if (on) goFullScreen();
  else if (document.fullscreenElement) document.exitFullscreen();
}

/** Browsers allow it only on a key press or a click, so a link with lecture=1 waits for the first. */
function goFullScreen() {
  if (!keys.wantsFullScreen || page.look.lecture !== "1" || !document.fullscreenEnabled) return;
  keys.wantsFullScreen = false;
  document.documentElement.requestFullscreen().catch(() => {});
}

function showKeys() {
  const toggles = page.sheet?.picture.toggles.filter((toggle) => toggle.key) ?? [];
  const rows = [
    ["Page Down, Page Up", "Step the slider, or a tour. A clicker sends these"],
    ["→ ←", "Step the slider"],
    ["Space", "Play or pause a sweep"],
    ["L", "Lecture mode on or off"],
    ...toggles.map((toggle) => [toggle.key.toUpperCase(), `Hide or reveal: ${toggle.label.toLowerCase()}`]),
    ["Tab, arrows, Enter", "Move to a plot, move the test point or choose a node, and pin it"],
    ["?", "This list"],
  ];
  const table = el(
    "table",
    {},
    rows.map(([key, does]) => el("tr", {}, el("th", { scope: "row" }, el("kbd", {}, key)), el("td", {}, does))),
  );
  openDialog(
    "Keys",
    [table, checkbox("Single letters act as keys", keys.lettersOn, (on) => (keys.lettersOn = on))],
    "narrow",
  );
}

function actionFor({ key, target }) {
  const step = (by) => () => {
    mainSlider()?.pause();
    mainSlider()?.step(by);
  };
  if (key === "PageDown" || key === "PageUp") {
    const by = key === "PageDown" ? 1 : -1;
    return page.sheet.step ? () => stepTour(by) : mainSlider() && step(by);
  }
  if (target.matches("select, textarea, input[type=text]")) return null;
  const lecturing = page.look.lecture === "1";
  if (key === " " && !target.matches("button, summary, input[type=checkbox], input[type=radio], input[type=file]"))
    return mainSlider() && (() => mainSlider().playOrPause());
  if ((key === "ArrowRight" || key === "ArrowLeft") && !target.matches("input"))
    return mainSlider() && step(key === "ArrowRight" ? 1 : -1);
  if (key === "Escape")
    return byId("more-views")?.open
      ? () => byId("more-views").removeAttribute("open")
      : lecturing && (() => setLecture(false));
  if (!keys.lettersOn) return null;
  if (key === "?") return showKeys;
  if (key.toLowerCase() === "l") return () => setLecture(!lecturing);
  const toggle = page.sheet.picture.toggles.find((one) => one.key === key.toLowerCase());
  return toggle && (() => flip(toggle));
}

function listenToKeys() {
  byId("open-keys").addEventListener("click", showKeys);
  byId("start-lecture").addEventListener("click", () => setLecture(true));
  byId("end-lecture").addEventListener("click", () => setLecture(false));
  document.addEventListener("click", ({ target, detail }) => {
    goFullScreen();
    // After a mouse click in a lecture, Space should play the sweep and not press that button again.
    if (detail && page.look.lecture === "1") target.closest("button")?.blur();
  });
  document.addEventListener("keydown", (event) => {
    if (!page.sheet || event.ctrlKey || event.metaKey || event.altKey || byId("dialog").open) return;
    const action = actionFor(event);
    if (!action) return;
    event.preventDefault();
    action();
    goFullScreen();
  });
}
