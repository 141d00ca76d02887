var t="/lib/python3.14/site-packages";async function o(i,r){let n={abi_version:"2026_0",arch:"wasm32",platform:"emscripten_5_0_3",python:"3.14.2"},{loadPyodide:a}=await import(i);return a({lockFileContents:{info:n,packages:{}},packageBaseUrl:"./",...r})}var e=await o(new URL("pyodide.mjs",import.meta.url).href,{indexURL:"./"});e.mountNodeFS(t,"library");e.runPython(`
from pathlib import Path
from boundary_lab.hosts.site.bytecode import write_bytecode
write_bytecode(Path("${t}"), Path("${t}/compiled.zip"))`);
