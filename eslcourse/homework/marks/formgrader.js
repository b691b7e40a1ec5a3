// In a number box the browser drops a comma, and nbgrader then saves 75 as the maximum.
addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll("input.score, input.extra-credit")) {
    box.type = "text";
    box.inputMode = "decimal";
  }
});

function refuseOrMend(event) {
  const panel = event.target.closest(".nbgrader_cell");
  const saves = event.type === "change" ? "input" : ".mark-graded";
  if (!panel || !event.target.matches(saves)) return;
  for (const box of panel.querySelectorAll("input.score, input.extra-credit")) {
    const most = box.matches(".score") ? Number(box.nextSibling.data.replace("/", "")) : Infinity;
    const typed = box.value.trim().replace(",", ".");
    const fits = typed === "" || (/^(\d+\.?\d*|\.\d+)$/.test(typed) && Number(typed) <= most);
    box.parentNode.querySelector(".refusal")?.remove();
    if (fits) {
      box.value = typed;
      continue;
    }
    event.stopPropagation();
    const range = most < Infinity ? `from 0 to ${most}` : "of 0 or more";
    const refusal = `<strong class="refusal" role="alert">Not saved: type a number ${range}. </strong>`;
    box.insertAdjacentHTML("beforebegin", refusal);
  }
}
addEventListener("change", refuseOrMend, true);
addEventListener("click", refuseOrMend, true);
