// A notebook as slides. A slide is a list of steps, and a step is the cells that one press shows.

export function slidesOf(notebook) {
  const slides = [];
  for (const cell of notebook.widgets) {
    const type = cell.model.getMetadata("slideshow")?.slide_type;
    if (type === "slide" || type === "subslide" || !slides.length) {
      const core = cell.model.getMetadata("tags")?.includes("core") ?? false;
      slides.push({ core, cells: [], steps: [] });
    }
    const { cells, steps } = slides.at(-1);
    cells.push(cell);
    if (type === "notes" || type === "skip" || isLayer(cell)) continue;
    if (type === "fragment" || !steps.length) steps.push([]);
    steps.at(-1).push(cell);
  }
  return slides.filter((slide) => slide.steps.length);
}

// The deck places these itself: a logo on every slide, say.
export const isLayer = (cell) => Boolean(cell.model.getMetadata("jupyterlab-deck")?.layer);

export function markCore(notebook) {
  const core = slidesOf(notebook).filter((slide) => slide.core);
  const cells = new Set(core.flatMap((slide) => slide.cells));
  const openings = new Set(core.map((slide) => slide.cells[0]));
  for (const cell of notebook.widgets) {
    cell.toggleClass("esl-core", cells.has(cell));
    cell.toggleClass("esl-core-opening", openings.has(cell));
  }
  return core.length > 0;
}
