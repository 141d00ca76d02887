// The browser's half of a Panel component. Its state lives in the parameters of hosts/components.py.

import { el, randomName } from "../explorer/dom.ts";
import { mount } from "../explorer/explorer.ts";
import type { Fields } from "../explorer/picture.ts";
import type { Reply } from "../explorer/protocol.ts";
import type { BokehDocument } from "../explorer/stage/bokeh.ts";
import { only } from "../explorer/state/plan.ts";

const MILLISECONDS_BETWEEN_REPORTS = 80;

type Message = {
  to?: string;
  not_to?: string;
  open?: Fields;
  set?: Fields;
  reply?: Reply;
  notice?: string;
  number?: number;
};
type Model = {
  send_msg(text: string): void;
  on(event: string, listener: (text: string) => void): void;
};
type View = { model: { document: BokehDocument; height: number | null; sizing_mode: string | null } };

export function render({ model, view }: { model: Model; view: View }): HTMLElement {
  const [root, from] = [el("div", { class: "component", "data-lm-suppress-shortcuts": true }), randomName()];
  let known: Fields = {}; // what the parameters hold
  let heard = 0; // the number of Python's last change
  let timer = 0;
  // As text, or Bokeh would take a user's column named `type` or `id` for one of its own models.
  const tell = (message: object) => model.send_msg(JSON.stringify({ from, ...message }));

  /** Tells Python what differs, once nothing is on its way. So a value from Python is never echoed back late. */
  function report(): void {
    timer = 0;
    const { saved, waiting, screen } = lab.store;
    if (waiting.length || !saved.state) return;
    const now: Fields = Object.assign(
      {},
      saved.state.shared,
      saved.state.own[screen.view],
      ...saved.done.map(({ set }) => set),
    );
    const changed = only(
      { ...Object.fromEntries(Object.keys(known).map((name) => [name, ""])), ...now },
      (name, text) => text !== (known[name] ?? ""),
    );
    known = now;
    if (Object.keys(changed).length) tell({ changed, heard });
  }

  const lab = mount(root, {
    send: tell,
    keep: () => {
      if (!timer) timer = setTimeout(report, MILLISECONDS_BETWEEN_REPORTS);
    },
    givesHeight: () =>
      view.model.height !== null || /height|both/.test(view.model.sizing_mode ?? "") || root.matches(":fullscreen"),
    territory: root,
  });

  model.on("msg:custom", (text) => {
    const { to = from, not_to, open, set, reply, notice, number = heard }: Message = JSON.parse(text);
    if (to !== from) return;
    heard = number;
    if (not_to === from) return;
    if (notice) lab.status.tell([notice]);
    if (reply) lab.line.receive(reply);
    if (open) {
      known = open;
      lab.line.setStatus("up");
      lab.store.ask({ open });
    } else if (set && lab.line.status !== "opening") {
      known = { ...known, ...set };
      lab.status.tell([]);
      // Changes from Python keep their order, so none passes one that is waiting.
      if (lab.store.waiting.length) lab.store.ask({ set });
      else lab.store.change(set);
    }
  });
  model.on("after_layout", () => lab.restyle());
  model.on("remove", () => {
    lab.remove();
    tell({ goodbye: true });
  });
  view.model.document.on_event("connection_lost", () => lab.line.setStatus("gone"));
  tell({ hello: true });
  return root;
}
