// What JupyterLab's builder would generate for a prebuilt extension: a module federation container.
// JupyterLab calls `init` with the libraries that it and its extensions share, and then `get`.
(() => {
  const here = document.currentScript.src;
  let libraries;

  async function library(name) {
    const [newest] = Object.values(libraries[name] ?? {});
    return newest ? (await newest.get())() : {};
  }

  (window._JUPYTERLAB ??= {})["eslhelpers-lectures"] = {
    init(shared) {
      libraries = shared;
    },
    async get() {
      const style = { rel: "stylesheet", href: new URL("lectures.css", here) };
      document.head.append(Object.assign(document.createElement("link"), style));
      const { plugins } = await import(new URL("plugins.js", here));
      const extension = { __esModule: true, default: await plugins(library) };
      return () => extension;
    },
  };
})();
