// Typesets the mathematics so that it fits any width, and opens the answers on paper.
(() => {
  const ROOM = 0.98; // of the column; a little less than all, for rounding

  // MathJax breaks long lines, but not an aligned block. What is still wide shrinks with the column.
  function fitFormulas() {
    const closed = [...document.querySelectorAll("details:not([open])")];
    closed.forEach((answer) => (answer.open = true));
    const formulas = [...document.querySelectorAll("article .MathJax")].map((formula) => {
      const width = formula.querySelector(".math").getBoundingClientRect().width;
      const indent = formula.closest("li, details, blockquote") ? "3.5rem" : "0rem";
      return [formula, width / parseFloat(getComputedStyle(formula).fontSize), indent];
    });
    for (const [formula, ems, indent] of formulas) {
      formula.style.fontSize = `min(1em, (100cqi - ${indent}) * ${ROOM / ems})`;
    }
    closed.forEach((answer) => (answer.open = false));
    document.documentElement.dataset.typeset = "";
  }

  window.MathJax = {
    jax: ["input/TeX", "output/HTML-CSS"],
    tex2jax: {
      inlineMath: [["$", "$"], ["\\(", "\\)"]],
      processEscapes: true,
      processClass: "jp-RenderedLatex|jp-RenderedMarkdown",
    },
    "HTML-CSS": {
      availableFonts: [],
      preferredFont: null,
      webFont: "STIX-Web",
      imageFont: null,
      linebreaks: { automatic: true, width: "110% container" }, // shrink a little, rather than break
    },
    "fast-preview": { disabled: true },
    messageStyle: "none",
    showMathMenu: false,
    menuSettings: { inTabOrder: false },
    AuthorInit: () => MathJax.Hub.Register.StartupHook("End", fitFormulas),
  };
  const mathjax = "../eslhelpers-mathjax/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full&locale=en";
  const src = new URL(mathjax, document.currentScript.src);
  document.head.append(Object.assign(document.createElement("script"), { src }));

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("details:not([open])")];
    folded.forEach((answer) => (answer.open = true));
  });
  addEventListener("afterprint", () => folded.forEach((answer) => (answer.open = false)));
})();
