// Lays a picture's plots and cards out, and shows the frame that the dials point at.

const blocks = new Map(); // what a block is and where -> block. Reused, so that Bokeh's axes are not rebuilt

class CardBlock {
  constructor() {
    this.element = el("div", { class: "card", "aria-live": "polite" });
  }

  set(card) {
    setReadout(this.element, card.body);
  }

  // A card that scrolls must be within the keyboard's reach.
  layOut() {
    const { scrollHeight, clientHeight, scrollWidth, clientWidth } = this.element;
    if (scrollHeight > clientHeight || scrollWidth > clientWidth) this.element.tabIndex = 0;
  }

  paint() {}

  remove() {
    this.element.remove();
  }
}

const plotBlocks = () => [...blocks.values()].filter((block) => block.plot);

function showStage(picture, axes) {
  const kindsOf = (block) => (block.type === "Plot" ? `${block.x.kind} ${block.y.kind}` : "card");
  const wanted = new Map(picture.blocks.map((block) => [`${block.area} ${kindsOf(block)}`, block]));
  for (const [key, block] of blocks) {
    if (wanted.has(key)) continue;
    block.remove();
    blocks.delete(key);
  }
  const stage = byId("stage");
  [...wanted].forEach(([key, content], place) => {
    if (!blocks.has(key))
      blocks.set(key, content.type === "Plot" ? new PlotBlock(axes[kindsOf(content)]) : new CardBlock());
    const block = blocks.get(key);
    if (stage.children[place] !== block.element) stage.insertBefore(block.element, stage.children[place] ?? null);
    block.element.style.gridArea = block.element.dataset.area = content.area;
    block.set(content);
  });
  const { areas, columns, rows } = picture.layout;
  Object.assign(stage.style, {
    gridTemplateAreas: areas.map((row) => `"${row}"`).join(" "),
    gridTemplateColumns: columns,
    gridTemplateRows: rows,
  });
  if (![...blocks.values()].includes(pointing.hover?.block)) pointing.hover = null;
  pointing.pinned = null;
}

function showFrame() {
  if (!page.sheet) return;
  updatePointers();
  updateReadouts();
  for (const block of blocks.values()) block.paint();
}

function layOutAgain() {
  readPalette();
  releaseHeights();
  for (const block of blocks.values()) block.layOut();
}
