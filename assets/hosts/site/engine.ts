// The engine's worker, and the queue in front of it. All the embeds of a page share one.

import type { Reply, Request } from "../../explorer/protocol.ts";
import { download } from "./files.ts";
import type { Manifest } from "./manifest.ts";
import type { Order } from "./worker.ts";

/** It is lost if the frame that ran the engine has gone. Asking again starts another. */
export type Answer = Omit<Reply, "id"> & { isLost?: boolean };
type Job = { explorer: string; request: Request; answer: (answer: Answer) => void; wanted?: string };
/** Words, and a share for the bar. Empty words say that the loading is over. */
export type OnLoading = (words: string, share?: number) => void;
type Frame = Window & { boundaryLabEngine?: Engine };

const FROM_DISK =
  "Opened from a disk, the lab has only its sliders. For the rest, put this folder on a web host, or run “python -m http.server” in it and open localhost:8000.";
const CANNOT_START =
  "The engine cannot start here, so only the sliders work. Open this page in a tab of its own, in an up-to-date Chrome, Firefox or Safari.";
const CRASHED = "The engine stopped, perhaps for lack of memory. Nothing was changed, and it starts again when needed.";

const isLaterStage = ({ request }: Job) => request.ask === "show" && !request.action;

function* framesIn(frame: Window): Generator<Frame> {
  yield frame;
  for (let i = 0; i < frame.length; i++) yield* framesIn(frame[i]);
}

/** Frames of one origin can reach each other, even through a page of another. */
export function engineFor(site: Manifest): Engine {
  for (const frame of framesIn(top ?? window)) {
    try {
      if (frame.boundaryLabEngine?.build === site.build) return frame.boundaryLabEngine;
    } catch {
      // It is another origin's.
    }
  }
  (window as Frame).boundaryLabEngine = new Engine(site);
  return engineFor(site);
}

export class Engine {
  build: string;
  private readonly site: Manifest;
  private readonly listeners = new Map<string, OnLoading>();
  private loading: Parameters<OnLoading> = [""];
  private jobs: Job[] = [];
  private running: Job | null = null;
  private worker: Worker | null = null;
  private state: "off" | "starting" | "ready" = "off";
  private archives: Promise<Blob>[] | null = null;

  constructor(site: Manifest) {
    this.site = site;
    this.build = site.build;
    addEventListener("pagehide", ({ persisted }) => {
      if (persisted) return;
      this.build = ""; // the other embeds start one of their own
      for (const job of this.stop()) job.answer({ isLost: true });
    });
  }

  ask(explorer: string, request: Request, answer: Job["answer"], onLoading: OnLoading): void {
    this.cancel(explorer);
    this.jobs.push({ explorer, request, answer });
    this.listeners.set(explorer, onLoading);
    onLoading(...this.loading);
    // Nobody waits for another embed's finer grid.
    if (this.running && isLaterStage(this.running) && !isLaterStage(this.jobs[this.jobs.length - 1])) {
      this.jobs.push({ ...this.running });
      this.cancel(this.running.explorer, { queued: false });
    }
    this.start();
    this.runNext();
  }

  cancel(explorer: string, { queued = true } = {}): void {
    if (queued) this.jobs = this.jobs.filter((job) => job.explorer !== explorer);
    if (this.running?.explorer !== explorer) return;
    URL.revokeObjectURL(this.running.wanted ?? "");
    this.running = { explorer: "", request: { ask: "cancel" }, answer: () => {} };
  }

  /** Fetches its files, and keeps them for when there is no network. */
  fetchFiles(): Promise<Blob>[] {
    const { archives } = this.site;
    const total = archives.reduce((sum, { bytes }) => sum + bytes, 0);
    let arrived = 0;
    const count = (bytes: number) => {
      arrived += bytes;
      if (this.state === "starting" && arrived < total)
        this.tell(`Loading the engine: ${Math.round(total / 1e6)} MB, this once.`, arrived / total);
    };
    if (!this.archives) {
      this.archives = archives.map(({ file }) => download(file, count));
      // Once they have come, the browser's cache has them.
      Promise.all(this.archives)
        .catch(() => {})
        .then(() => Object.assign(this, { archives: null }));
    }
    return this.archives;
  }

  async start(): Promise<void> {
    if (this.state !== "off") return;
    if (location.protocol === "file:") return this.fail(FROM_DISK);
    if (origin === "null") return this.fail(CANNOT_START); // a sandboxed frame
    this.state = "starting";
    this.tell("Loading the engine.", 0);
    let worker: Worker | undefined;
    try {
      const [archives, script] = [this.fetchFiles(), await download(this.site.worker)];
      const address = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
      worker = this.worker = new Worker(address, { type: "module" });
      worker.onerror = () => this.fail(this.state === "ready" ? CRASHED : CANNOT_START);
      worker.onmessage = ({ data }) => this.hear(data);
      for (const [place, archive] of archives.entries())
        worker.postMessage({ archive: await archive, isLast: place === archives.length - 1 } satisfies Order);
      if (this.state === "starting") this.tell("Starting Python in this browser.");
    } catch (error) {
      if (!worker || worker === this.worker)
        this.fail(error instanceof DOMException ? CANNOT_START : (error as Error).message);
    }
  }

  private hear(message: string): void {
    if (message === "failed") this.fail(this.state === "ready" ? CRASHED : CANNOT_START);
    else if (message === "ready") {
      this.state = "ready";
      this.tell("");
    } else if (this.running) {
      const { answer, wanted = "" } = this.running;
      URL.revokeObjectURL(wanted);
      this.running = null;
      answer(JSON.parse(message));
    }
    this.runNext();
  }

  private runNext(): void {
    const job = this.jobs.find((one) => !isLaterStage(one)) ?? this.jobs[0];
    if (!job || this.running || this.state !== "ready") return;
    this.jobs = this.jobs.filter((other) => other !== job);
    // A busy worker hears no message, and a static host cannot allow shared memory. But it can see this address go.
    const wanted = URL.createObjectURL(new Blob(["."]));
    this.running = { ...job, wanted };
    this.worker?.postMessage({ explorer: job.explorer, request: JSON.stringify(job.request), wanted } satisfies Order);
  }

  private tell(...loading: Parameters<OnLoading>): void {
    this.loading = loading;
    for (const listener of this.listeners.values()) listener(...loading);
  }

  private fail(error: string): void {
    for (const job of this.stop()) job.answer({ error });
  }

  /** Returns the jobs that are left unanswered. */
  private stop(): Job[] {
    const unanswered = [...this.jobs, ...(this.running ? [this.running] : [])];
    this.worker?.terminate();
    Object.assign(this, { state: "off", worker: null, jobs: [], running: null });
    this.tell("");
    return unanswered;
  }
}
