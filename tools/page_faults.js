// What a reader must never see on a page of the course: errors and untypeset mathematics.
() => {
  const faults = [];
  const report = (kind, text) => faults.push(`${kind}: ${text.replace(/\s+/g, " ").slice(0, 200).toWellFormed()}`);
  const all = (selector) => document.querySelectorAll(selector);

  const errors = [
    ".esl-error",
    ".jupyter-widgets-error-widget",
    '[data-mime-type="application/vnd.jupyter.error"]',
    '[data-mime-type="application/vnd.jupyter.stderr"]',
  ];
  for (const box of all(errors.join())) report("error box", box.textContent);
  for (const output of all(".jp-OutputArea-output")) {
    const hidden = getComputedStyle(output.parentElement).display === "none"; // by a saved picture
    if (!hidden && /model not found|Error displaying widget/.test(output.textContent)) {
      report("error box", output.textContent);
    }
  }

  // MathJax sets an unknown command in red instead of raising an error.
  for (const error of all('mjx-merror, mjx-container mjx-mtext[style*="color: red"]')) {
    report("broken mathematics", error.closest("p, li, td, div").textContent);
  }
  for (const block of all(".jp-RenderedMarkdown, .jp-RenderedLatex, .esl-text, .esl-readout")) {
    const prose = block.cloneNode(true);
    for (const node of prose.querySelectorAll("code, pre, script, mjx-container")) {
      node.remove();
    }
    const leftover = prose.textContent.match(/.{0,30}(\$|\\[a-zA-Z]{2,}).{0,50}/s);
    if (leftover) report("untypeset mathematics", leftover[0]);
  }
  return faults;
}
