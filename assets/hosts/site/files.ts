// The site's files in the browser's cache, from where service-worker.ts serves them when there is no network.

import type { Manifest } from "./manifest.ts";

const NO_NETWORK = "This needs the lab's engine, which could not be fetched. Check the connection, and try again.";
const REBUILT = "This site has changed since the page was opened, or is incomplete. Reload the page.";

/** Only a secure page has one, and a browser may close it to embeds. */
async function siteCache(): Promise<Cache | null> {
  try {
    return await caches.open(`boundary-lab ${new URL(".", location.href).pathname}`);
  } catch {
    return null;
  }
}

export async function download(file: string, count: (bytes: number) => void = () => {}): Promise<Blob> {
  const cache = await siteCache();
  const kept = await cache?.match(file);
  const parts: Uint8Array<ArrayBuffer>[] = [];
  let response: Response;
  try {
    response = kept ?? (await fetch(file));
    for (const reader = response.body?.getReader(); reader; ) {
      const { value } = await reader.read();
      if (!value) break;
      parts.push(value);
      count(value.length);
    }
  } catch {
    throw new Error(NO_NETWORK);
  }
  const type = response.headers.get("Content-Type") ?? "";
  // Some hosts answer for a missing file with a page of their own.
  if (!response.ok || type.includes("html")) throw new Error(REBUILT);
  const blob = new Blob(parts, { type });
  if (!kept) await cache?.put(file, new Response(blob)).catch(() => {}); // the disk may be full
  return blob;
}

/** Keeps this page with `files`, and drops what other builds left. The page goes last, so it never lacks them. */
export async function keepPage(site: Manifest, files: string[]): Promise<void> {
  const cache = await siteCache();
  if (!cache || !navigator.serviceWorker) return;
  await navigator.serviceWorker.register("boundary-lab-offline.js");
  await Promise.all(files.map((file) => download(file)));
  const page = await fetch("index.html", { cache: "no-cache" });
  if (!(await page.clone().text()).includes(site.build)) return;
  await cache.put("index.html", new Response(await page.blob())); // free of any redirect, which a navigation refuses
  const named = JSON.stringify([site, "index.html"]);
  for (const { url } of await cache.keys()) if (!named.includes(url.split("/").at(-1) ?? "")) await cache.delete(url);
}
