// The state of a live page, and its copy in the address bar and the tab's history.

const facts = JSON.parse(byId("facts").textContent);
const ADDRESS_MILLISECONDS = 120; // browsers refuse a flood of history updates

const live = { state: {}, since: null, timer: 0 };

const withoutBlanks = (settings) => Object.fromEntries(Object.entries(settings).filter(([, text]) => text));
const queryOf = (settings) => String(new URLSearchParams(settings)).replaceAll("%2C", ",");

/** The settings that were set, and with them the defaults that a link should not leave to chance. */
function wholeState() {
  const { view, data_name, picture } = page.sheet;
  const positions = picture.sliders.map((slider) => settingsAt(slider, frameOf(slider.name)));
  return withoutBlanks(Object.assign({ view, data: data_name }, live.state, ...positions));
}

function writeAddress(asNewEntry) {
  delete document.documentElement.dataset.addressBehind;
  live.timer = clearTimeout(live.timer);
  let shown = Object.entries(wholeState()).filter(([name]) => !page.sheet.private || facts.harmless.includes(name));
  // A drawing too long for a link stays in the history entry, where a reload finds it.
  if (queryOf(shown).length > facts.longestQuery) shown = shown.filter(([name]) => name !== "edits");
  const address = `?${queryOf(shown)}`;
  const isNew = asNewEntry && window === parent && JSON.stringify(history.state?.settings) !== JSON.stringify(live.state);
  history[isNew ? "pushState" : "replaceState"]({ settings: live.state, address }, "", address);
  for (const link of document.querySelectorAll("nav a")) {
    link.search = queryOf({ ...Object.fromEntries(shown.filter(([name]) => name in live.state)), view: link.dataset.view });
  }
}

function noteLocalChange(settings) {
  live.state = withoutBlanks({ ...live.state, ...settings });
  if (live.since) Object.assign(live.since, settings);
  document.documentElement.dataset.addressBehind = "true";
  live.timer ||= setTimeout(writeAddress, ADDRESS_MILLISECONDS);
}

function adoptState(state, { keepLook = false, asNewEntry = false } = {}) {
  const look = Object.keys(LOOK).map((name) => [name, page.look[name] === LOOK[name] || page.look[name] === "0" ? "" : page.look[name]]);
  live.state = withoutBlanks({ ...state, ...(keepLook && Object.fromEntries(look)) });
  writeAddress(asNewEntry);
}

/** `asked` holds a change of settings or a step of drawing. With a `state` instead, it opens that. */
function askToChange(asked) {
  inTurn(async () => {
    if (live.timer && !asked.state) writeAddress();
    const since = (live.since = {});
    const message = await request({ ask: "sheets", state: live.state, ...asked }).finally(() => (live.since = null));
    const before = page.sheet?.view;
    showMessage(message);
    adoptState(page.sheet.state, { asNewEntry: !asked.state && !message.refused });
    // What the reader did while waiting still counts.
    if (before === page.sheet.view && localPlan(since)) change(since);
  });
}

function showLiveParts(sheet) {
  refill(byId("controls"), mainControls(sheet));
  byId("start-tour").hidden = !sheet.has_tour || Boolean(sheet.step);
  showDrawingTools(sheet);
}

async function startLive(first, query) {
  showStatus();
  connect().then((made) => made || dropLine());
  listenForUploads();
  listenToDrawingKeys();
  byId("open-share").addEventListener("click", () => page.sheet && openShare());
  byId("start-tour").addEventListener("click", () => change({ tour: page.sheet.view }));
  document.querySelector("nav").addEventListener("click", (event) => {
    const view = event.target.closest("a")?.dataset.view;
    if (!view || event.ctrlKey || event.metaKey || event.shiftKey || !page.sheet) return;
    event.preventDefault();
    change({ view });
  });
  addEventListener("popstate", ({ state }) => {
    live.timer = clearTimeout(live.timer);
    if (state) askToChange({ state: state.settings });
  });
  const kept = history.state?.settings;
  if (!first || (kept?.edits && !query.edits)) return askToChange({ state: kept ?? query });
  inTurn(async () => {
    showMessage(await decode(first));
    adoptState(page.sheet.state);
  });
}
