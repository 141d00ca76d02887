// A server's live page, or an offline file. Either has its first picture inside.

import { decode } from "../explorer/decode.ts";
import type { Shown } from "../explorer/protocol.ts";
import { applyQuery } from "./offline.ts";
import { Socket } from "./socket.ts";
import { about, mountPage } from "./whole-page.ts";

const packed = document.getElementById("first-message")?.textContent;
const socket = about.live ? new Socket() : undefined;
const { lab, address } = mountPage(socket && { send: socket.send.bind(socket) });

if (!packed) lab.restyle(); // so that the wait for a picture already looks right
socket?.open(lab.line);
lab.inTurn(async () => {
  const first = packed ? await decode<Shown>(packed) : null;
  if (socket) address.open(first?.screens ? first : null);
  else if (first) applyQuery(lab, first);
});
