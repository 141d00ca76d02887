// Carries requests over the socket of the page's Bokeh session, and finds a new session when that drops.

import { pause } from "../explorer/dom.ts";
import { type BokehDocument, bokehLoaded, type Wire } from "../explorer/stage/bokeh.ts";
import type { Line } from "../explorer/state/line.ts";

const RETRY_MILLISECONDS = 1000;
const FIRST_CONTACT_MILLISECONDS = 8000;

export class Socket {
  private wire: Wire | null = null;
  private readonly used = new WeakSet<BokehDocument>();

  send(message: object): void {
    if (this.wire) this.wire.request = JSON.stringify(message);
  }

  async open(line: Line): Promise<never> {
    await bokehLoaded();
    for (;;) {
      const session = await this.newSession();
      const wire = session?.get_model_by_name("wire");
      if (session && wire) {
        this.wire = wire;
        wire.properties.reply.change.connect(() => line.receive(JSON.parse(wire.reply)));
        line.setStatus("up");
        await new Promise<void>((lost) => session.on_event("connection_lost", lost));
      }
      line.setStatus("down");
      do await pause(RETRY_MILLISECONDS);
      while (!(await this.askForSession()));
    }
  }

  /** Waits for the session that the script in #wire opens. */
  private async newSession(): Promise<BokehDocument | undefined> {
    for (const until = Date.now() + FIRST_CONTACT_MILLISECONDS; Date.now() < until; await pause(20)) {
      const session = Bokeh.documents.findLast(
        (one) => one.is_idle && !this.used.has(one) && one.get_model_by_name("wire"),
      );
      if (!session) continue;
      this.used.add(session);
      return session;
    }
  }

  /** Fetches the page again and runs only its connecting part, so that the picture and full screen stay. */
  private async askForSession(): Promise<boolean> {
    try {
      // Naming private data spares the server from drawing a picture that nobody would see.
      const response = await fetch(`${location.pathname}?data=own-`, {
        cache: "no-store",
        signal: AbortSignal.timeout(10000),
      });
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("wire");
      if (fresh)
        document
          .getElementById("wire")
          ?.replaceChildren(document.createRange().createContextualFragment(fresh.innerHTML));
      return Boolean(fresh);
    } catch {
      return false; // the server is still away
    }
  }
}
