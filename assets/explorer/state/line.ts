// The line to the engine: one request at a time, which outlasts a dropped connection.

import { base64Of, decode } from "../decode.ts";
import type { Host, LineStatus, Reply, Request } from "../protocol.ts";

const A_MOMENT = 350;
const PART_BYTES = 3 * 2 ** 19;

type Spare = "stage" | "drag";

class LineLost extends Error {}
export class Cancelled extends Error {}

export class Line {
  status: LineStatus = "opening";
  /** Tasks that are under way or waiting their turn. */
  tasks = 0;
  isSlow = false;
  /** What the line is doing that nobody has asked for. It gives way to any other task. */
  spare: Spare | null = null;
  /** The user's files, by the `data` that stands for each. The engine asks for one when it lacks it. */
  readonly files = new Map<string, File>();
  private readonly host: Pick<Host, "send" | "files">;
  private readonly onChange: () => void;
  private readonly onIdle: () => void;
  private queue = Promise.resolve();
  private sent = 0;
  private current?: { resolve: (reply: Reply) => void; reject: (error: Error) => void };
  private onceUp = () => {};

  constructor(host: Pick<Host, "send" | "files">, onChange: () => void, onIdle: () => void) {
    this.host = host;
    this.onChange = onChange;
    this.onIdle = onIdle;
  }

  setStatus(status: LineStatus): void {
    this.status = status;
    if (status === "up") this.onceUp();
    else this.current?.reject(new LineLost());
    this.onChange();
  }

  receive(reply: Reply): void {
    if (reply.id === this.sent) this.current?.resolve(reply);
  }

  cancel(): void {
    if (this.status === "up") this.host.send?.({ id: ++this.sent, request: { ask: "cancel" } });
    this.current?.reject(new Cancelled());
  }

  interrupt(kind = this.spare): void {
    if (this.spare && this.spare === kind) this.cancel();
  }

  inSpareTime(task: () => unknown, onError: (error: Error) => void, kind: Spare = "stage"): void {
    this.inTurn(async () => {
      if (this.tasks > 1) return;
      this.spare = kind;
      await task();
    }, onError);
  }

  /** Runs after the tasks before it, since each builds on the state that the last one left. */
  inTurn(task: () => unknown, onError: (error: Error) => void): void {
    this.interrupt();
    this.tasks++;
    this.onChange();
    this.queue = this.queue.then(async () => {
      const slow = setTimeout(() => {
        this.isSlow = true;
        this.onChange();
      }, A_MOMENT);
      try {
        await task();
      } catch (error) {
        onError(error as Error);
      }
      clearTimeout(slow);
      Object.assign(this, { isSlow: false, spare: null, tasks: this.tasks - 1 });
      if (!this.tasks) this.onIdle();
      this.onChange();
    });
  }

  /** The request is made at the last moment, so that it holds all that has happened by then. */
  async request<T>(make: () => Request): Promise<T> {
    const lost: string[] = [];
    for (;;) {
      try {
        const { packed = "" } = await this.exchange(() => ({ ...make(), lost }));
        const reply = await decode<T & { send?: string; error?: string }>(packed);
        if (reply.error) throw new Error(reply.error);
        if (!reply.send) return reply;
        if (lost.includes(reply.send)) throw new Error("That file is no longer in this tab. Choose it again.");
        if (!(await this.sendFile(reply.send))) lost.push(reply.send);
      } catch (error) {
        if (!(error instanceof LineLost)) throw error;
      }
    }
  }

  private async exchange(make: () => Request): Promise<Reply> {
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.current = { resolve, reject };
      this.onceUp = () => {
        this.onceUp = () => {};
        this.host.send?.({ id: ++this.sent, request: make() });
      };
      if (this.status === "up") this.onceUp();
    }).finally(() => {
      this.onceUp = () => {};
    });
    if (reply.error) throw new Error(reply.error);
    return reply;
  }

  private async sendFile(key: string): Promise<boolean> {
    const file = this.files.get(key) ?? (await this.host.files?.kept(key).catch(() => null));
    for (let start = 0; file && start < file.size; start += PART_BYTES) {
      const part = await base64Of(file.slice(start, start + PART_BYTES));
      await this.exchange(() => ({
        ask: "upload",
        key,
        name: file.name,
        first: !start,
        last: start + PART_BYTES >= file.size,
        part,
      }));
    }
    return Boolean(file);
  }
}
