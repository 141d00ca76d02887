// Writes assets/bundles, which is committed so that installing needs no Node. With --check, it only compares.

import { readFileSync, writeFileSync } from "node:fs";
import { buildSync, transformSync } from "esbuild";
import { classStyle } from "./explorer/paint/shapes.ts";

const read = (path: string) => readFileSync(`assets/${path}`, "utf8");

function script(entry: string, format: "iife" | "esm"): string {
  const options = { bundle: true, minify: true, write: false, target: "es2022", charset: "utf8" } as const;
  return buildSync({ entryPoints: [`assets/hosts/${entry}.ts`], format, ...options }).outputFiles[0].text;
}

/** In these sheets a rem is the explorer's own unit, since the page's root is not its to size. */
function styles(...names: string[]): string {
  const sheets = ["theme", "layout", "parts", "quiz", ...names].map((name) => read(`styles/${name}.css`)).join("");
  const classes = [...sheets.matchAll(/--c(\d+):/g)].map(([, number]) => classStyle(Number(number)));
  const sized = sheets.replace(/(-?[\d.]+)rem\b/g, "calc($1 * var(--unit))");
  return transformSync(sized + classes.join(""), { loader: "css", minify: true, charset: "utf8" }).code;
}

const bundles = {
  "page.js": script("page", "iife"),
  "page.css": styles("page"),
  "site.js": script("site/main", "iife"),
  "worker.js": script("site/worker", "esm"),
  "service-worker.js": script("site/service-worker", "iife"),
  "compile.js": script("site/compile", "esm"),
  "component.js": script("component", "esm"),
  "component.css": styles("component"),
};

for (const [name, content] of Object.entries(bundles)) {
  if (!process.argv.includes("--check")) writeFileSync(`assets/bundles/${name}`, content);
  else if (read(`bundles/${name}`) !== content) throw new Error(`${name} is out of date. Run: npm run build`);
}
