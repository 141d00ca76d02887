// The page's state, and the one way to change it: alone if it can be done, and otherwise through Python.

const LOOK = { theme: "auto", embed: "", lecture: "", hide: "", show: "" }; // settings that never need Python
const page = { message: null, sheet: null, moved: {}, look: { ...LOOK } };

function showMessage(message) {
  page.message = message;
  page.moved = {}; // each slider's last settings, which carry over to a sibling that has them
  showMessages(message.messages);
  const sheet = message.sheets[message.current];
  showSheet(sheet, sheet.look);
}

function showSheet(sheet, look) {
  page.sheet = sheet;
  const { sliders, pointers } = sheet.picture;
  dials.clear();
  for (const { name, frame, texts } of sliders) dials.set(name, { frame, count: texts.length, moves: true });
  for (const { name, count } of pointers) dials.set(name, { frame: -1, count, moves: true });
  setLook(look);
  showStage(sheet.picture, page.message.axes);
  showSliders(sliders);
  showSurroundings(sheet);
  if (LIVE) showLiveParts(sheet);
  showFrame();
  for (const block of blocks.values()) block.layOut();
}

/** Returns whether the size of things may have changed. */
function setLook(look) {
  const root = document.documentElement;
  const before = root.className + root.dataset.theme;
  for (const name of Object.keys(LOOK)) if (name in look) page.look[name] = look[name] || LOOK[name];
  root.dataset.theme = page.look.theme;
  for (const name of ["embed", "lecture"]) root.classList.toggle(name, page.look[name] === "1");
  for (const toggle of page.sheet?.picture.toggles ?? [])
    dials.set(toggle.name, { frame: Number(isOn(toggle)), count: 2 });
  const restyled = before !== root.className + root.dataset.theme;
  if (restyled) readPalette();
  return restyled;
}

/** The sheet and slider frames that give these settings without Python, or null. */
function localPlan(settings) {
  const wanted = Object.entries(settings).filter(([name]) => !(name in LOOK));
  const fits = (sheet) => Object.entries(sheet.key).some(([name, text]) => text && settings[name] === text);
  const sheet = page.message.sheets.find(fits) ?? page.sheet;
  const left = new Map(wanted.filter(([name, text]) => !fits(sheet) || sheet.key[name] !== text));
  const frames = new Map();
  for (const slider of sheet.picture.sliders) {
    const names = [...left.keys()].filter((name) => name in slider.settings);
    if (!names.length) continue;
    const matches = (_, frame) => names.every((name) => slider.settings[name][frame] === left.get(name));
    frames.set(slider.name, slider.texts.findLastIndex(matches));
    names.forEach((name) => left.delete(name));
  }
  return left.size || [...frames.values()].includes(-1) ? null : { sheet, frames };
}

function change(settings) {
  const plan = page.sheet && localPlan(settings);
  if (!plan) return LIVE && askToChange({ change: settings });
  if (plan.sheet !== page.sheet || "step" in settings) {
    // A tour's steps choose what is hidden. Otherwise the look carries over.
    const look = plan.sheet.step ? { hide: plan.sheet.look.hide, show: plan.sheet.look.show } : {};
    showSheet(plan.sheet, look);
    if (LIVE) adoptState(plan.sheet.state, { keepLook: true });
    for (const moved of plan.sheet.step ? [] : Object.values(page.moved)) {
      const carried = !Object.keys(moved).some((name) => name in settings) && localPlan(moved);
      if (carried?.sheet === page.sheet) carried.frames.forEach((frame, name) => moveSlider(name, frame));
    }
  }
  const look = Object.fromEntries(Object.entries(settings).filter(([name]) => name in LOOK));
  if (Object.keys(look).length) {
    if (setLook(look)) layOutAgain();
    showSettings();
    showFrame();
    remember(look);
  }
  for (const [name, frame] of plan.frames) moveSlider(name, frame);
}

function remember(settings) {
  if (LIVE) noteLocalChange(settings);
}

/** Tells the page round an embed how tall to make it. A notebook's frame can be reached directly. */
function reportHeight() {
  if (page.look.embed !== "1" || page.look.lecture === "1" || !page.sheet || window === parent) return;
  const height = Math.ceil(document.body.getBoundingClientRect().height);
  parent.postMessage({ boundaryLabHeight: height }, "*");
  if (location.href === "about:srcdoc" && window.frameElement) window.frameElement.style.height = `${height}px`;
}

async function main() {
  document.head.append(el("style", {}, classStyles()));
  const query = Object.fromEntries(new URLSearchParams(location.search));
  const lookInLink = Object.fromEntries(Object.entries(query).filter(([name]) => name in LOOK));
  setLook(lookInLink);
  listenToSurroundings();
  listenToKeys();
  addEventListener("resize", layOutAgain);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", layOutAgain);
  new ResizeObserver(reportHeight).observe(document.body);
  const first = byId("first-message").textContent;
  if (LIVE) return startLive(first, query);
  showMessage(await decode(first));
  // An offline file takes its look and its sliders' positions from its own link too.
  change(Object.fromEntries(Object.entries(query).filter(([name, text]) => localPlan({ [name]: text }))));
}
