// The keys and clicks of a lecture. They are caught on the window, before JupyterLab or a control.

const CLICKER = { PageDown: "forward", PageUp: "back", Escape: "leave", F5: "resume" };
const BLANKING = ["b", "B", "."];
const KEYBOARD = { ArrowRight: "forward", ArrowDown: "forward", ArrowLeft: "back", ArrowUp: "back" };
const REMOTE = { forward: "forward", down: "forward", back: "back", up: "back" };
const CONTROL = ".jp-OutputArea-output :is(input, select, textarea, button, [tabindex])";
const MODIFIERS = ["Shift", "Control", "Alt", "Meta"];

// `current()` gives the lecture on the wall, if any. `leave()` ends it and `resume()` starts it again.
export function listen({ current, leave, resume }) {
  let typingIn = null; // a box with a half-typed value, where "." is a decimal point
  let justLeft = false; // many clickers have one button that sends Esc and F5 in turn
  const blank = (on) => document.body.classList.toggle("esl-blank", on);
  const catchAll = (type, handle) => window.addEventListener(type, handle, { capture: true });

  function actionFor({ key, target, shiftKey, ctrlKey, altKey, metaKey }) {
    if (ctrlKey || altKey || metaKey || target.closest(".jp-Dialog")) return null;
    if (key in CLICKER) return CLICKER[key];
    if (BLANKING.includes(key)) return target === typingIn ? null : "blank";
    if (target.matches(CONTROL)) return null;
    return key === " " ? (shiftKey ? "back" : "forward") : KEYBOARD[key];
  }

  function act(action) {
    const wasBlank = document.body.classList.contains("esl-blank");
    blank(action === "blank" && !wasBlank);
    if (action === "leave") {
      justLeft = true;
      leave();
    } else if (!wasBlank && (action === "forward" || action === "back")) {
      document.activeElement.blur();
      current()[action]();
    }
  }

  catchAll("keydown", (event) => {
    const action = actionFor(event);
    if (current() && action) {
      swallow(event);
      act(action);
    } else if (justLeft && (action === "resume" || action === "blank")) {
      swallow(event); // in a notebook, "b" adds a cell and F5 reloads the page
      if (action === "resume") resume();
    } else if (!(event.key in CLICKER || MODIFIERS.includes(event.key))) {
      justLeft = false;
    }
  });
  // Other keys reach a control and the browser, but not JupyterLab's shortcuts on the document.
  document.body.addEventListener("keydown", (event) => current() && event.stopPropagation());

  catchAll("input", ({ target }) => (typingIn = target.matches(":read-write") ? target : null));
  catchAll("change", () => (typingIn = null));
  catchAll("pointerdown", () => {
    justLeft = false;
    blank(false);
  });
  catchAll("dblclick", (event) => {
    if (current() && event.target.closest(".jp-MarkdownCell")) swallow(event); // it opens an editor
  });
  catchAll("click", (event) => {
    const pressed = (direction) => event.target.closest(`.jp-deck-mod-direction-${direction}`);
    const direction = current() && Object.keys(REMOTE).find(pressed);
    if (!direction) return;
    swallow(event);
    act(REMOTE[direction]);
  });
}

function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
