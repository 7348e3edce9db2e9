// Keys and swipes.

import { setDark, toggleFullScreen } from "./display.js";
import { beginTyping } from "./editing.js";
import { byId, root } from "./elements.js";
import { figures } from "./figures.js";
import { contents, moveBy, moveStepsBy, openContents, show, stage } from "./navigation.js";
import { goBack, movePin, pinOrType, unpin } from "./pinning.js";
import { togglePlaying } from "./player.js";
import { reveal, toggleHiding } from "./quiz.js";

const SWIPE = 50; // pixels
/** @type {Record<string, [right: number, down: number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  " ": advance,
  PageDown: advance,
  PageUp: () => moveBy(-1),
  Home: () => show(figures[0]),
  End: () => show(figures.at(-1)),
  Enter: pinOrType,
  Escape: letGo,
  Backspace: goBack,
  c: openContents,
  d: () => setDark(),
  f: toggleFullScreen,
  h: askClass,
  p: togglePlaying,
};

// After a click on a number the arrows still turn the page. They move the pin only for those who came by keyboard.
let cameByKeyboard = false;

function advance() {
  if (!reveal()) moveBy(1);
}

function letGo() {
  unpin();
  stage.focus();
}

function askClass() {
  unpin();
  toggleHiding();
}

/**
 * Whether the control that has the focus has its own use for a key. A presenter's remote always turns the page.
 * @param {KeyboardEvent} event
 */
function belongsToControl({ target, key }) {
  if (key === "PageDown" || key === "PageUp") return false;
  if (target instanceof HTMLInputElement && target.type === "range")
    return key in ARROWS || key === "Home" || key === "End";
  if (target instanceof HTMLButtonElement) return key === " " || key === "Enter";
  return target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.key === "Tab" || event.key === "Enter") cameByKeyboard = true;
  if (event.ctrlKey || event.metaKey || event.altKey || contents.open || belongsToControl(event)) return;
  // On a pinned weight any character starts an entry, and then lands in the field.
  if (/^\S$/u.test(event.key) && beginTyping()) return;
  const arrow = ARROWS[event.key];
  const shortcut = SHORTCUTS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  const isOnNumber = cameByKeyboard && event.target instanceof SVGElement;
  if (arrow && event.shiftKey) moveStepsBy(arrow[0] + arrow[1]);
  else if (arrow && isOnNumber) movePin(...arrow);
  else if (arrow) moveBy(arrow[0] + arrow[1]);
  else if (event.key === " " && event.shiftKey) moveBy(-1);
  else if (shortcut) shortcut();
  else return;
  event.preventDefault();
}

function listenForSwipes() {
  /** @type {Touch | undefined} */
  let start;
  stage.addEventListener(
    "touchstart",
    ({ touches, target }) => {
      const pans =
        root.matches(".zoomed") || (target instanceof Element && target.closest("input, .enlarged .drawing"));
      start = touches.length === 1 && !pans ? touches[0] : undefined;
    },
    { passive: true },
  );
  stage.addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!start) return;
    const [across, down] = [end.clientX - start.clientX, end.clientY - start.clientY];
    if (Math.abs(across) > Math.max(SWIPE, 2 * Math.abs(down))) moveBy(-Math.sign(across));
  });
}

export function startControls() {
  addEventListener("keydown", pressKey);
  addEventListener("pointerdown", () => (cameByKeyboard = false));
  // A button or slider that was clicked does not keep the focus, or it would take the next Space or arrow for itself.
  addEventListener("click", ({ detail }) => {
    if (detail > 0 && !contents.open && document.activeElement?.matches("button, [type=range]")) {
      stage.focus({ preventScroll: true });
    }
  });
  byId("hide", HTMLElement).addEventListener("click", askClass);
  listenForSwipes();
}
