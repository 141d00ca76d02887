// Serves what files.ts has kept. It leaves alone whatever else shares the site's folder.

type Fetching = { request: Request; respondWith(response: Promise<Response>): void };
const scope = self as unknown as {
  skipWaiting(): void;
  clients: { claim(): void };
  addEventListener(name: string, listener: (event: Fetching) => void): void;
};

const PATIENCE = 4000; // milliseconds, for a network that is there but does not answer
const folder = new URL(".", location.href).pathname;
const kept = (address: string) => caches.match(address, { cacheName: `boundary-lab ${folder}` });

/** The network comes first, so that a rebuilt site shows at once. */
async function page(address: string): Promise<Response> {
  const fresh = fetch(address, { cache: "no-cache", redirect: "manual" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([fresh, late]).catch(() => undefined);
  return (response && response.status < 500 ? response : await kept("index.html")) ?? fresh;
}

scope.addEventListener("install", () => scope.skipWaiting());
scope.addEventListener("activate", () => scope.clients.claim());
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  const path = request.url.replace(/[?#].*/, "").replace(location.origin + folder, "");
  if (request.mode === "navigate" && ["", "index.html"].includes(path)) event.respondWith(page(request.url));
  else if (path.startsWith("boundary-lab-files/"))
    event.respondWith(kept(path).then((found) => found ?? fetch(request)));
});

export {};
