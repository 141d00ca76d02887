// The little of Pyodide that the site uses.

export type Pyodide = {
  FS: {
    mkdirTree(path: string): void;
    writeFile(path: string, content: Uint8Array, options: { canOwn: boolean }): void;
  };
  mountNodeFS(path: string, hostPath: string): void;
  runPython(code: string): unknown;
};

export const LIBRARY = "/lib/python3.14/site-packages";

/** With no packages to choose from, it has no reason to ask another host for any. */
export async function startPyodide(loader: string, options: object): Promise<Pyodide> {
  const info = { abi_version: "2026_0", arch: "wasm32", platform: "emscripten_5_0_3", python: "3.14.2" };
  const { loadPyodide } = await import(loader);
  return loadPyodide({ lockFileContents: { info, packages: {} }, packageBaseUrl: "./", ...options });
}
