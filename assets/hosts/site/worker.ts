// The Web Worker: starts Pyodide from the archives that the page hands it, and passes requests to hosts/site/worker.py.

import { unpack } from "../../explorer/decode.ts";
import { LIBRARY, type Pyodide, startPyodide } from "./pyodide.ts";

export type Order = { archive: Blob; isLast: boolean } | { explorer: string; request: string; wanted: string };
type Files = Record<string, Uint8Array<ArrayBuffer>>;

let pyodide: Pyodide | undefined;
let answer: (explorer: string, request: string, isWanted: () => boolean) => string;
let queue = Promise.resolve();

async function start(runtime: Files): Promise<Pyodide> {
  const script = (name: string) => URL.createObjectURL(new Blob([runtime[name]], { type: "text/javascript" }));
  // Pyodide fetches its other files. They are here already, and so nothing in this worker reaches the network.
  self.fetch = async (address) =>
    new Response(runtime[String(address).split("/").at(-1) ?? ""], { headers: { "Content-Type": "application/wasm" } });
  const { default: createPyodideModule } = await import(script("pyodide.asm.mjs"));
  return startPyodide(script("pyodide.mjs"), { indexURL: `${location.origin}/`, createPyodideModule });
}

function install({ FS }: Pyodide, files: Files): void {
  for (const [path, content] of Object.entries(files)) {
    FS.mkdirTree(`${LIBRARY}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${LIBRARY}/${path}`, content, { canOwn: true });
  }
}

function stillExists(address: string): boolean {
  try {
    const probe = new XMLHttpRequest();
    probe.open("GET", address, false);
    probe.send();
    return probe.status === 200;
  } catch {
    return false;
  }
}

async function carryOut(order: Order, files?: Files): Promise<void> {
  if ("request" in order) return postMessage(answer(order.explorer, order.request, () => stillExists(order.wanted)));
  if (pyodide) install(pyodide, files ?? {});
  else pyodide = await start(files ?? {});
  if (!order.isLast) return;
  answer = pyodide.runPython(`
import gc, pickle
gc.disable()
from boundary_lab.hosts.site.worker import Worker
worker = Worker(pickle.load(open("${LIBRARY}/course.pickle", "rb")))
gc.freeze()
gc.enable()
worker.answer`) as typeof answer;
  Object.assign(self, { pyodide }); // for the browser's console
  postMessage("ready");
}

self.onmessage = ({ data: order }: MessageEvent<Order>) => {
  const files = "archive" in order ? unpack<Files>(order.archive) : undefined;
  queue = queue
    .then(async () => carryOut(order, await files))
    .catch((error) => {
      console.error(error);
      postMessage("failed");
    });
};
