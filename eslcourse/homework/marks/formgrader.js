// The formulas here need no MathJax, but nbgrader's keys wait for it, and it comes from the network.
window.MathJax ??= {};
MathJax.Hub ??= { Startup: { signal: { Interest: (whenDone) => whenDone("End") } } };

// In a number box the browser drops a comma, and nbgrader then saves 75 as the maximum.
addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll("input.score, input.extra-credit")) {
    box.type = "text";
    box.inputMode = "decimal";
  }
});

function mendOrRefuse(box, most) {
  const typed = box.val().trim().replace(",", ".");
  box.siblings(".refusal").remove();
  if (typed === "" || (/^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= most)) {
    box.val(typed);
    return true;
  }
  const range = most < Infinity ? `from 0 to ${most}` : "of 0 or more";
  box.before(`<strong class="refusal" role="alert">Not saved: type a number ${range}. </strong>`);
  return false;
}

// Every way of saving a mark, by mouse or by key, ends in this method.
const saveMark = GradeUI.prototype.save;
GradeUI.prototype.save = function () {
  const scoreFits = mendOrRefuse(this.$score, this.model.get("max_score"));
  if (mendOrRefuse(this.$extra_credit, Infinity) && scoreFits) saveMark.call(this);
  else $(document).off("finished_saving"); // or the next save would leave for another student
};
