// The Share panel: a link, an embed, a QR code, and files to save.

const embedding = { controls: new Set() };

function copyable(text, label) {
  return el(
    "div",
    { class: "copyable" },
    el("button", { type: "button", "data-copy": true, "aria-label": `Copy the ${label}` }, "Copy"),
    el("pre", { tabindex: 0, "data-shares": label }, text),
  );
}

const forEmbedding = (settings) =>
  withoutBlanks({ ...settings, lecture: "", embed: "1", controls: [...embedding.controls].join() });

/** The script lets the frame follow its content. Where a site strips scripts, the height given stands. */
function embedSnippet(src) {
  const frame = el("iframe", {
    src,
    title: page.sheet.title,
    width: "100%",
    height: 720,
    style: "border:0",
    allow: "fullscreen",
    loading: "lazy",
  });
  const follow =
    'addEventListener("message",e=>{for(const f of document.querySelectorAll("iframe"))if(f.contentWindow===e.source&&e.data.boundaryLabHeight)f.height=e.data.boundaryLabHeight})';
  return `${frame.outerHTML}<${"script"}>${follow}</${"script"}>`;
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
    const links = query
      ? linkParts(address, exportAddress, query)
      : el(
          "p",
          { class: "message" },
          "This data is too large for a link. Save an offline page for students, or a scene to open again yourself.",
        );
    const files = [
      button("Offline page", () => download("html")),
      button("PNG", savePng),
      button("SVG", saveSvg),
      button("Data as CSV", () => download("csv")),
      button("Scene", () => download("scene")),
    ];
    const code =
      qr &&
      button(
        el("img", { src: qr, alt: "QR code of the link. Press to enlarge it" }),
        () => code.classList.toggle("enlarged"),
        { class: "link" },
      );
    const room = query && [
      el("h2", {}, "For the room"),
      code ||
        el(
          "p",
          { class: "hint" },
          "This link carries too much data for a QR code. Put the offline page on your course site, and show that address.",
        ),
    ];
    const naming = page.sheet.controls
      .filter(({ group }) => group === "Page")
      .map((control) => controlField(control, (text) => [change({ [control.name]: text }), openShare()]));
    const offline = [
      el("h2", {}, "Embed the offline page, saved beside your own"),
      copyable(embedSnippet(`boundary-lab-${page.sheet.view}.html?embed=1`), "offline embed code"),
    ];
    const left = el("div", {}, links, el("h2", {}, "Save"), el("div", { class: "buttons" }, files), offline);
    openDialog(
      "Share",
      el("div", { class: "share" }, left, el("div", {}, room, el("h2", {}, "Your wording and look"), naming)),
    );
  });
}

function linkParts(address, exportAddress, query) {
  const settings = Object.fromEntries(new URLSearchParams(query));
  const link = (fields) => address + (linkTo(Object.entries(fields)) ?? `#${queryOf(fields)}`);
  const snippet = copyable(embedSnippet(link(forEmbedding(settings))), "embed code");
  const offer = ({ name, label }) =>
    checkbox(label, embedding.controls.has(name), (on) => {
      embedding.controls[on ? "add" : "delete"](name);
      snippet.lastChild.textContent = embedSnippet(link(forEmbedding(settings)));
    });
  const local = ["localhost", "127.0.0.1"].includes(location.hostname);
  return [
    el("h2", {}, "Link"),
    copyable(link(settings), "link"),
    page.sheet.private &&
      el("p", { class: "hint" }, "These links hold your table's label and features, and none of its other columns."),
    local &&
      el("p", { class: "hint" }, "Links to localhost open on this computer only. The offline page opens anywhere."),
    exportAddress &&
      query.length <= facts.longestQuery && [
        el("h2", {}, "Link for a whole class: it opens the offline page"),
        copyable(`${exportAddress}?${query}`, "class link"),
      ],
    el("h2", {}, "Embed in a course page"),
    snippet,
    el("h2", {}, "Controls that the embed shows"),
    el("div", { class: "buttons" }, page.sheet.controls.filter(({ group }) => group !== "Page").map(offer)),
  ];
}
