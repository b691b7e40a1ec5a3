// Joins the course's lectures to JupyterLab and, where it is installed, to jupyterlab-deck.

import { listen } from "./clicker.js";
import { Lecture } from "./lecture.js";
import { markCore, slidesOf } from "./slides.js";

export async function plugins(library) {
  const { INotebookTracker } = await library("@jupyterlab/notebook");
  const { ISettingRegistry } = await library("@jupyterlab/settingregistry");
  const { ToolbarButton } = await library("@jupyterlab/ui-components");
  const { IDeckManager } = await library("@deathbeds/jupyterlab-deck");

  function activate(app, notebooks, settings, deck) {
    const present = deck && runLectures(app, notebooks, settings, deck);
    notebooks.widgetAdded.connect((_, panel) => {
      const button = new ToolbarButton({
        label: "Core",
        tooltip: "Present only the core of this lesson",
        onClick: () => present({ coreOnly: true }),
      });
      if (deck) panel.toolbar.insertAfter("deck", "esl-core", button);
      const mark = () => button.setHidden(!markCore(panel.content));
      panel.content.modelContentChanged.connect(mark);
      panel.context.ready.then(mark);
    });
  }

  const requires = [INotebookTracker, ISettingRegistry];
  const optional = IDeckManager ? [IDeckManager] : [];
  return [{ id: "eslhelpers-lectures:plugin", autoStart: true, requires, optional, activate }];
}

// Keeps a Lecture for whichever notebook the deck presents. Returns a function that starts the deck.
function runLectures(app, notebooks, settings, deck) {
  let lecture = null;
  let last = { coreOnly: false };
  let asked = null; // the deck's own button asks for nothing, which means the whole lesson

  function present({ coreOnly }) {
    asked = { coreOnly };
    return deck.start();
  }

  // Run All leaves the last cell active, which is not where the lecturer chose to start.
  const ranAll = new WeakSet();
  app.commands.commandExecuted.connect((_, { id }) => {
    const panel = notebooks.currentWidget;
    if (!panel || !/[:-]run-all(-cells)?$/.test(id)) return;
    ranAll.add(panel);
    panel.content.node.addEventListener("pointerdown", () => ranAll.delete(panel), { once: true });
  });

  function begin(panel) {
    const notebook = panel.content;
    const isAtTheEnd = notebook.activeCell === notebook.widgets.at(-1);
    if (ranAll.delete(panel) && isAtTheEnd) notebook.activeCellIndex = 0;
    last = lecture = new Lecture(panel, asked?.coreOnly ?? false);
    asked = null;
  }

  function follow() {
    const presenting = document.body.dataset.jpDeckMode === "presenting";
    const panel = presenting && notebooks.find((one) => one === deck.activeWidget);
    if (lecture && lecture.panel === panel) return lecture.followDeck();
    const ended = lecture;
    lecture = null;
    ended?.end();
    if (ended && presenting) asked = ended; // a link was followed, and the core goes on as the core
    if (ended && presenting && !panel) deck.stop(); // it led to a file that has no slides
    if (!presenting) asked = null;
    // A notebook that a link has just opened has no cells yet.
    if (panel && !panel.isRevealed) panel.revealed.then(follow);
    else if (panel && slidesOf(panel.content).length) begin(panel);
  }

  // Making a Lecture moves the active cell, which signals again: so follow after the signal.
  deck.activeChanged.connect(() => queueMicrotask(follow));
  // The deck sends no signal when it stops.
  new MutationObserver(follow).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  listen({ current: () => lecture, leave: () => deck.stop(), resume: () => present(last) });

  // The deck saves that it is presenting, and would start again with the next JupyterLab.
  settings.load("@deathbeds/jupyterlab-deck:plugin").then(({ composite }) => {
    const stopOnce = () => {
      deck.activeChanged.disconnect(stopOnce);
      deck.stop();
    };
    if (composite.active) deck.activeChanged.connect(stopOnce);
  });
  return present;
}
