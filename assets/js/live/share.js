// The Share panel: a link, an embed, a QR code, and files to save.

const embedding = { controls: new Set() };

function copyable(text, label) {
  return el("div", { class: "copyable" }, el("button", { type: "button", "data-copy": true, "aria-label": `Copy the ${label}` }, "Copy"), el("pre", { tabindex: 0, "data-shares": label }, text));
}

/** The script lets the frame follow its content. Where a site strips scripts, the height given stands. */
function embedSnippet(address, query) {
  const fields = new URLSearchParams(query);
  fields.delete("lecture");
  fields.set("embed", "1");
  if (embedding.controls.size) fields.set("controls", [...embedding.controls].join());
  const frame = el("iframe", { src: `${address}?${queryOf(fields)}`, title: page.sheet.title, width: "100%", height: 680, style: "border:0", allow: "fullscreen", loading: "lazy" });
  const follow = 'addEventListener("message",e=>{for(const f of document.querySelectorAll("iframe"))if(f.contentWindow===e.source&&e.data.boundaryLabHeight)f.height=e.data.boundaryLabHeight})';
  return `${frame.outerHTML}\n<${"script"}>${follow}</${"script"}>`;
}

function download(kind) {
  inTurn(async () => {
    const { name, text } = await request({ ask: "download", kind, state: wholeState() });
    saveFile(name, new Blob([text], { type: { html: "text/html", csv: "text/csv", scene: "application/json" }[kind] }));
  });
}

function openShare() {
  const address = location.origin + location.pathname;
  const exportAddress = facts.servesExports ? new URL("export", address).href : "";
  inTurn(async () => {
    const { query, qr } = await request({ ask: "share", state: wholeState(), page: address, export: exportAddress });
    const links = query ? linkParts(address, exportAddress, query) : el("p", { class: "message" }, "This data is too large for a link. Save it as a scene, which this page and --data reopen, or as an offline page.");
    const files = [
      button("Offline page", () => download("html")),
      button("PNG", savePng),
      button("SVG", saveSvg),
      button("Data as CSV", () => download("csv")),
      button("Scene", () => download("scene")),
    ];
    const code = qr && button(el("img", { src: qr, alt: "QR code of the link. Press to enlarge it" }), () => code.classList.toggle("enlarged"), { class: "link" });
    const room = query && [el("h2", {}, "For the room"), code || el("p", { class: "hint" }, "This link is too long for a QR code that a room could scan.")];
    const naming = page.sheet.controls.filter(({ group }) => group === "Page").map((control) => controlField(control, (text) => [change({ [control.name]: text }), openShare()]));
    const left = el("div", {}, links, el("h2", {}, "Save"), el("div", { class: "buttons" }, files));
    openDialog("Share", el("div", { class: "share" }, left, el("div", {}, room, el("h2", {}, "Your wording and look"), naming)));
  });
}

function linkParts(address, exportAddress, query) {
  const snippet = copyable(embedSnippet(address, query), "embed code");
  const offer = ({ name, label }) =>
    checkbox(label, embedding.controls.has(name), (on) => {
      embedding.controls[on ? "add" : "delete"](name);
      snippet.lastChild.textContent = embedSnippet(address, query);
    });
  const local = ["localhost", "127.0.0.1"].includes(location.hostname);
  return [
    el("h2", {}, "Link"),
    copyable(`${address}?${query}`, "link"),
    page.sheet.private && el("p", { class: "hint" }, "These links hold your table's label and features, and none of its other columns."),
    local && el("p", { class: "hint" }, "Links to localhost open on this computer only. The offline page opens anywhere."),
    exportAddress && [el("h2", {}, "Link for a whole class: the offline page, which any number can open at once"), copyable(`${exportAddress}?${query}`, "class link")],
    el("h2", {}, "Embed in a course page"),
    snippet,
    el("h2", {}, "Controls that the embed shows"),
    el("div", { class: "buttons" }, page.sheet.controls.filter(({ group }) => group !== "Page").map(offer)),
  ];
}
