// Times from a key press, a click or a change to the end of the next canvas paint, in any page.
// Reading a pixel back makes the browser finish its drawing, and reading a height its layout.
(() => {
  const watch = (window.stopwatch = { started: 0, painted: [], replies: 0 });
  window.DecompressionStream = class extends DecompressionStream {
    constructor(format) {
      super(format);
      watch.replies++;
    }
  };
  for (const name of ["keydown", "pointerup", "change"]) {
    addEventListener(name, ({ timeStamp, target }) => {
      if (name === "change" && target.type === "range") return;
      Object.assign(watch, { started: timeStamp, painted: [] });
    }, true);
  }
  const drawnOn = new Set();
  const finish = () => {
    for (const context of drawnOn) context.getImageData(0, 0, 1, 1);
    drawnOn.clear();
    document.body.offsetHeight;
    watch.painted.push(performance.now() - watch.started);
  };
  for (const name of ["clearRect", "drawImage", "fill", "fillRect", "stroke"]) {
    const draw = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...given) {
      if (!drawnOn.size) queueMicrotask(finish);
      drawnOn.add(this);
      return draw.apply(this, given);
    };
  }
})();
