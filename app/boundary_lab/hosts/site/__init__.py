"""The whole lab as a folder for any static host. There the engine runs in the browser, under Pyodide."""
