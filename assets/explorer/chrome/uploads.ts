// A user's file, whether it is chosen, dropped or pasted.

import { randomName, targetOf } from "../dom.ts";
import type { Explorer } from "../explorer.ts";

function openFile(lab: Explorer, picked: File): void {
  const { store, status, line, host } = lab;
  if (!store.facts) return;
  const [key, most] = [store.facts.own + randomName(), store.facts.most_bytes];
  lab.dialog.element.close();
  if (!picked.size || picked.size > most) {
    status.tell([`${picked.name} is ${picked.size ? `larger than the limit of ${most >> 20} MB` : "empty"}.`]);
    return;
  }
  lab.inTurn(async () => {
    // A copy, since the file on disk may be changed or moved.
    line.files.set(key, new File([await picked.arrayBuffer()], picked.name));
  });
  store.ask({ upload: key });
  lab.inTurn(async () => {
    const file = line.files.get(key);
    if (!file || store.saved.state?.shared.data !== key) return line.files.delete(key);
    const cannot = "This browser lets the tab store nothing, so a reload will need the file again.";
    return host.files?.keep(key, file).catch(() => status.tell([cannot]));
  });
}

export function listenForUploads(lab: Explorer): void {
  const { root, host } = lab;
  const openCells = (text: string) => openFile(lab, new File([text], "Pasted cells"));
  lab.listen(root, "change", (event) => {
    const input = targetOf(event) as HTMLInputElement;
    if (!input.matches("[data-upload]") || !input.files?.length) return;
    openFile(lab, input.files[0]);
    input.value = "";
  });
  lab.listen(root, "click", (event) => {
    const box = targetOf(event).matches("[data-use-pasted]") && root.querySelector<HTMLTextAreaElement>("[data-paste]");
    if (box) box.value.trim() ? openCells(box.value) : box.focus();
  });
  lab.listen(host.territory, "paste", (event) => {
    const [text, target] = [event.clipboardData?.getData("text/plain") ?? "", targetOf(event)];
    // A paste into a box that is being typed in adds to the typing.
    const isTyping =
      target.matches("input[type=text]") || (target instanceof HTMLTextAreaElement && target.value !== "");
    if (!root.querySelector("[data-paste]") || isTyping || !/[\r\n]/.test(text.trim())) return;
    event.preventDefault();
    openCells(text);
  });
  for (const name of ["dragover", "dragleave", "drop"] as const) {
    lab.listen(host.territory, name, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      root.classList.toggle("dropping", name === "dragover");
      if (name === "drop" && event.dataTransfer.files.length) openFile(lab, event.dataTransfer.files[0]);
    });
  }
}
