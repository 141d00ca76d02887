// The state of a live page, and its copy in the address bar and the tab's history.

const facts = JSON.parse(byId("facts").textContent);
const ADDRESS_MILLISECONDS = 120; // browsers refuse a flood of history updates

const BULKY = 500;

const live = { state: {}, since: null, timer: 0, beforeTour: null, lastOwn: null };

const withoutBlanks = (settings) => Object.fromEntries(Object.entries(settings).filter(([, text]) => text));
const queryOf = (settings) => String(new URLSearchParams(settings)).replaceAll("%2C", ",");

/** Servers refuse a long query, so bulky fields go after the #, which is never sent. Null if even that is too long. */
function linkTo(fields) {
  const length = queryOf(fields).length;
  if (length <= facts.longestQuery) return `?${queryOf(fields)}`;
  const part = (bulky) => queryOf(fields.filter(([, text]) => text.length > BULKY === bulky));
  return length <= facts.longestLink ? `?${part(false)}#${part(true)}` : null;
}

/** What the address leaves out about a private table, for when the address is edited or opened again. */
function keepPrivateSettings() {
  live.lastOwn = {
    name: page.sheet.controls.find(({ name }) => name === "data")?.value ?? live.lastOwn?.name,
    state: live.state,
  };
  try {
    const unshown = Object.entries(live.state).filter(([name]) => !facts.harmless.includes(name));
    sessionStorage.setItem(`${live.state.data} settings`, JSON.stringify(Object.fromEntries(unshown)));
  } catch {
    // The history entry still has them.
  }
}

function settingsInAddress() {
  const fields = Object.fromEntries(
    new URLSearchParams(`${location.search}&${location.hash.includes("=") ? location.hash.slice(1) : ""}`),
  );
  try {
    return { ...JSON.parse(sessionStorage.getItem(`${fields.data} settings`)), ...fields };
  } catch {
    return fields;
  }
}

/** The settings that were set, and with them the defaults that a link should not leave to chance. */
function wholeState() {
  const { view, data_name, picture } = page.sheet;
  const positions = picture.sliders.map((slider) => settingsAt(slider, frameOf(slider.name)));
  return withoutBlanks(Object.assign({ view, data: data_name }, live.state, ...positions));
}

function writeAddress(asNewEntry) {
  delete document.documentElement.dataset.addressBehind;
  live.timer = clearTimeout(live.timer);
  const shown = Object.entries(wholeState()).filter(([name]) => !page.sheet.private || facts.harmless.includes(name));
  // A drawing too long for any link stays in the history entry, where a reload finds it.
  const address = linkTo(shown) ?? linkTo(shown.filter(([name]) => name !== "edits"));
  if (page.sheet.private) keepPrivateSettings();
  const isNew =
    asNewEntry && window === parent && JSON.stringify(history.state?.settings) !== JSON.stringify(live.state);
  history[isNew ? "pushState" : "replaceState"]({ settings: live.state }, "", address);
  for (const link of document.querySelectorAll("nav a")) {
    link.href =
      linkTo(
        Object.entries({
          ...Object.fromEntries(shown.filter(([name]) => name in live.state)),
          view: link.dataset.view,
        }),
      ) ?? "";
  }
}

function noteLocalChange(settings) {
  live.state = withoutBlanks({ ...live.state, ...settings });
  if (live.since) Object.assign(live.since, settings);
  document.documentElement.dataset.addressBehind = "true";
  live.timer ||= setTimeout(writeAddress, ADDRESS_MILLISECONDS);
}

function adoptState(state, { keepLook = false, asNewEntry = false } = {}) {
  const look = Object.keys(LOOK).map((name) => [
    name,
    page.look[name] === LOOK[name] || page.look[name] === "0" ? "" : page.look[name],
  ]);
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

function leaveTour() {
  if (live.beforeTour) askToChange({ state: live.beforeTour });
  else change({ tour: "", step: "", hide: "" });
  live.beforeTour = null;
}

function showLiveParts(sheet) {
  refill(byId("controls"), mainControls(sheet));
  byId("start-tour").hidden = !sheet.has_tour || Boolean(sheet.step);
  showDrawingTools(sheet);
}

async function startLive(first, query) {
  // Bokeh lets a link name its session, and whoever wrote that link could then watch the reader's uploads.
  if ("bokeh-session-id" in query)
    return location.replace(`?${queryOf(withoutBlanks({ ...query, "bokeh-session-id": "" }))}${location.hash}`);
  showStatus();
  connect().then((made) => made || dropLine());
  listenForUploads();
  listenToDrawingKeys();
  byId("open-share").addEventListener("click", () => page.sheet && openShare());
  byId("start-tour").addEventListener("click", () => {
    live.beforeTour = live.state;
    change({ tour: page.sheet.view });
  });
  document.querySelector("nav").addEventListener("click", (event) => {
    const view = event.target.closest("a")?.dataset.view;
    if (!view || event.ctrlKey || event.metaKey || event.shiftKey || !page.sheet) return;
    event.preventDefault();
    change({ view });
  });
  addEventListener("popstate", ({ state }) => {
    live.timer = clearTimeout(live.timer);
    askToChange({ state: state?.settings ?? settingsInAddress() });
  });
  const kept = history.state?.settings;
  // The picture that came with the page knows only the query.
  if (!first || location.hash.includes("=") || (kept?.edits && !query.edits))
    return askToChange({ state: kept ?? settingsInAddress() });
  inTurn(async () => {
    showMessage(await decode(first));
    adoptState(page.sheet.state);
  });
}
