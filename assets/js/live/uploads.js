// A user's file. The tab keeps it, and sends it to the server whenever that lacks it.

const PART_BYTES = 3 * 2 ** 19;
const MOST_BYTES_IN_SESSION_STORAGE = 3 * 2 ** 20;
const A_DAY = 24 * 3600 * 1000;

const uploads = new Map(); // the `data` setting that stands for a file -> File

function base64Of(blob) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result.split(",").at(-1)),
      onerror: () => reject(reader.error),
    });
    reader.readAsDataURL(blob);
  });
}

const finished = (asked) =>
  new Promise((resolve, reject) => Object.assign(asked, { onsuccess: () => resolve(asked.result), onerror: reject }));

/** For files too large for the tab's session storage. Only the tab knows the key, and entries expire. */
async function overflowStore() {
  const opening = Object.assign(indexedDB.open("boundary-lab"), {
    onupgradeneeded: () => opening.result.createObjectStore("files"),
  });
  return (await finished(opening)).transaction("files", "readwrite").objectStore("files");
}

async function keepUpload(key, file) {
  try {
    if (file.size > MOST_BYTES_IN_SESSION_STORAGE) throw new RangeError();
    sessionStorage.setItem(key, JSON.stringify({ name: file.name, content: await base64Of(file) }));
  } catch {
    const storedAs = [Date.now(), key];
    await finished((await overflowStore()).put(file, storedAs));
    sessionStorage.setItem(key, JSON.stringify({ storedAs }));
    localStorage.setItem("boundary-lab-overflow", "1");
  }
}

async function keptUpload(key) {
  const kept = JSON.parse(sessionStorage.getItem(key));
  if (!kept) return null;
  return kept.storedAs
    ? finished((await overflowStore()).get(kept.storedAs))
    : new File([bytesOf(kept.content)], kept.name);
}

async function dropExpiredUploads() {
  if (localStorage.getItem("boundary-lab-overflow"))
    (await overflowStore()).delete(IDBKeyRange.upperBound([Date.now() - A_DAY]));
}

async function sendUpload(key) {
  const file = uploads.get(key) ?? (await keptUpload(key).catch(() => null));
  for (let start = 0; file && (start < file.size || !start); start += PART_BYTES) {
    const part = await base64Of(file.slice(start, start + PART_BYTES));
    await exchange({
      ask: "upload",
      data: key,
      name: file.name,
      size: file.size,
      first: !start,
      last: start + PART_BYTES >= file.size,
      part,
    });
  }
  return Boolean(file);
}

async function openFile(picked) {
  if (picked.size > facts.mostBytes)
    return showMessages([`${picked.name} is larger than the limit of ${facts.mostBytes >> 20} MB.`]);
  if (!picked.size) return showMessages([`${picked.name} is empty.`]);
  const key = facts.own + Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
  let kept = true;
  inTurn(async () => {
    // A copy, since the file on disk may be changed or moved.
    uploads.set(key, new File([await picked.arrayBuffer()], picked.name));
    await keepUpload(key, uploads.get(key)).catch(() => (kept = false));
  });
  change({ data: key });
  inTurn(
    () =>
      kept ||
      live.state.data !== key ||
      showMessages(["This browser lets the tab store nothing, so a reload will need the file again."]),
  );
}

function listenForUploads() {
  dropExpiredUploads().catch(() => {}); // storage is closed to some embeds
  document.addEventListener("change", ({ target }) => {
    if (!target.matches("[data-upload]") || !target.files.length) return;
    openFile(target.files[0]);
    target.value = "";
  });
  const openCells = (text) => openFile(new File([text], "Pasted cells"));
  document.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    if (page.sheet?.view !== "data" || event.target.matches?.("input[type=text]") || !text.trim()) return;
    event.preventDefault();
    openCells(text);
  });
  // Some phone keyboards put text in without a paste event.
  document.addEventListener("input", ({ target }) => {
    if (!target.matches("[data-paste]") || !target.value.trim().includes("\n")) return;
    openCells(target.value);
    target.value = "";
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", name === "dragover");
      if (name === "drop" && event.dataTransfer.files.length) openFile(event.dataTransfer.files[0]);
    });
  }
}
