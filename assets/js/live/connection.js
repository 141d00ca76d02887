// The line to Python: one request at a time, progress when it is slow, and a way back when the line drops.

const A_MOMENT = 350;
const RETRY_MILLISECONDS = 1000;
const FIRST_CONTACT_MILLISECONDS = 8000;

const line = {
  wire: null,
  sessions: new WeakSet(),
  lost: false,
  waiting: [],
  current: null,
  sent: 0,
  queue: Promise.resolve(),
  busy: 0,
  slow: false,
};

class LineLost extends Error {}
class Cancelled extends Error {}

function showStatus() {
  document.documentElement.dataset.line = line.wire ? "up" : line.lost ? "down" : "opening";
  const cancel = button("Cancel", cancelRequest, { class: "link" });
  const lost = el(
    "p",
    {},
    "No connection to the server. The slider still works, and the page will reconnect by itself.",
  );
  refill(byId("status"), [
    line.lost ? lost : line.slow && el("p", { class: "busy" }, "Working… ", page.sheet && cancel),
  ]);
}

function cancelRequest() {
  if (line.wire) send({ ask: "cancel", id: ++line.sent });
  line.current?.reject(new Cancelled());
}

const send = (message) => (line.wire.request = JSON.stringify(message));

/** Waits for the session that the page's own script opens. Resolves to whether it came. */
async function connect() {
  await bokehLoaded;
  for (
    const until = Date.now() + FIRST_CONTACT_MILLISECONDS;
    Date.now() < until;
    await new Promise((go) => setTimeout(go, 20))
  ) {
    const session = Bokeh.documents.findLast(
      (one) => one.is_idle && !line.sessions.has(one) && one.get_model_by_name("wire"),
    );
    if (!session) continue;
    const wire = session.get_model_by_name("wire");
    line.sessions.add(session);
    wire.properties.reply.change.connect(() => {
      const reply = JSON.parse(wire.reply);
      if (reply.id === line.sent) line.current.resolve(reply);
    });
    session.on_event("connection_lost", () => line.wire === wire && dropLine());
    Object.assign(line, { wire, lost: false });
    showStatus();
    line.waiting.splice(0).forEach((resume) => resume());
    return true;
  }
  return false;
}

async function dropLine() {
  Object.assign(line, { wire: null, lost: true });
  line.current?.reject(new LineLost());
  showStatus();
  do await new Promise((go) => setTimeout(go, RETRY_MILLISECONDS));
  while (!(await reconnect()));
}

/** Fetches the page again and runs only its connecting part, so that the picture and full screen stay. */
async function reconnect() {
  try {
    // Naming private data spares the server from drawing a picture that nobody would see.
    const response = await fetch(`${location.pathname}?data=${facts.own}`, {
      cache: "no-store",
      signal: AbortSignal.timeout(10000),
    });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("wire");
    byId("wire").replaceChildren(document.createRange().createContextualFragment(fresh.innerHTML));
  } catch {
    return false; // the server is still away
  }
  return connect();
}

async function exchange(message) {
  if (!line.wire) await new Promise((resume) => line.waiting.push(resume));
  const reply = await new Promise((resolve, reject) => {
    line.current = { resolve, reject };
    send({ ...message, id: ++line.sent });
  });
  if (reply.error) throw new Error(reply.error);
  return reply;
}

/** Python keeps nothing between requests but uploads, and asks for one that it lacks. */
async function request(message) {
  const lost = [];
  for (;;) {
    try {
      const reply = await exchange({ ...message, lost });
      if (!reply.send) return await decode(reply.packed);
      if (!(await sendUpload(reply.send))) lost.push(reply.send);
    } catch (error) {
      if (!(error instanceof LineLost)) throw error;
    }
  }
}

/** Runs after the tasks before it, since each builds on the state that the last one left. */
function inTurn(task) {
  document.documentElement.dataset.waiting = ++line.busy;
  line.queue = line.queue.then(async () => {
    const slow = setTimeout(() => [(line.slow = true), showStatus()], A_MOMENT);
    try {
      await task();
    } catch (error) {
      if (page.sheet) (showLiveParts(page.sheet), showSettings()); // back to the values in force
      if (!(error instanceof Cancelled)) (byId("dialog").close(), showMessages([error.message]));
    }
    clearTimeout(slow);
    if (line.slow) ((line.slow = false), showStatus());
    document.documentElement.dataset.waiting = --line.busy;
  });
}
