// What hosts/site/build.py says of a site, and the loading of its files.

import { decode } from "../../explorer/decode.ts";
import { el } from "../../explorer/dom.ts";
import type { Fields } from "../../explorer/picture.ts";

/** A picture that was computed ahead. */
export type Ahead = {
  file: string;
  /** The settings that it was computed with, and those that may be named too, since they say the same. */
  needs: Fields;
  allows: Fields;
  /** The settings that its sliders and siblings have, and those of other models, which make no difference to it. */
  moves: string[];
  ignores: string[];
};

export type Manifest = Record<"build" | "firstView" | "tiles" | "bokeh" | "worker", string> & {
  pictures: Ahead[];
  modelSettings: Record<string, string[]>;
  addedByOthers: string[];
  archives: { file: string; bytes: number }[];
};

export function loadMessage<T>(file: string): Promise<T> {
  return new Promise<string>((resolve, reject) => {
    const script: HTMLScriptElement & { packed?: string } = el("script", {
      src: file,
      onload: () => resolve(script.packed ?? ""),
      onerror: () => reject(new Error(`${file} is missing`)),
    });
    document.head.append(script);
    for (const name of ["load", "error"]) script.addEventListener(name, () => script.remove());
  }).then(decode<T>);
}
