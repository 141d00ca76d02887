// A user's files stay with their tab, so that a reload can send them again.

import { base64Of, bytesOf } from "../explorer/decode.ts";

const MOST_BYTES_IN_SESSION_STORAGE = 3 * 2 ** 20;
const A_DAY = 24 * 3600 * 1000;
const HAS_OVERFLOWED = "boundary-lab-overflow";

const finished = <T>(asked: IDBRequest<T>) =>
  new Promise<T>((resolve, reject) =>
    Object.assign(asked, { onsuccess: () => resolve(asked.result), onerror: reject }),
  );

/** For files too large for the tab's session storage. Only the tab knows the key, and entries expire. */
async function overflow(): Promise<IDBObjectStore> {
  const opening = indexedDB.open("boundary-lab");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  return (await finished(opening)).transaction("files", "readwrite").objectStore("files");
}

export async function keep(key: string, file: File): Promise<void> {
  try {
    if (file.size > MOST_BYTES_IN_SESSION_STORAGE) throw new RangeError();
    sessionStorage.setItem(key, JSON.stringify({ name: file.name, content: await base64Of(file) }));
  } catch {
    const storedAs = [Date.now(), key];
    await finished((await overflow()).put(file, storedAs));
    sessionStorage.setItem(key, JSON.stringify({ storedAs }));
    localStorage.setItem(HAS_OVERFLOWED, "1");
  }
}

export async function kept(key: string): Promise<File | null> {
  const entry = JSON.parse(sessionStorage.getItem(key) ?? "null");
  return (
    entry &&
    (entry.storedAs ? finished((await overflow()).get(entry.storedAs)) : new File([bytesOf(entry.content)], entry.name))
  );
}

export async function dropExpiredFiles(): Promise<void> {
  if (localStorage.getItem(HAS_OVERFLOWED)) (await overflow()).delete(IDBKeyRange.upperBound([Date.now() - A_DAY]));
}
