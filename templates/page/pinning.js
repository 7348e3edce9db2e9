// Pins a number, lights its sources and follows them to other figures.

/**
 * @import { Cell } from "./cells.js"
 * @import { Figure, Spot } from "./figures.js"
 * @import { Pin } from "./working.js"
 */
import { calculateOnce } from "./cells.js";
import { beginTyping, offerEdit, onEdit } from "./editing.js";
import { byId } from "./elements.js";
import { homeOf } from "./figures.js";
import { current, onShow, show, stage } from "./navigation.js";
import { reveal } from "./quiz.js";
import { sourcesOf, workingPanel, writeWorking } from "./working.js";

const PANEL_TOP = 427; // of the slide; beneath a drawing that reaches further, the panel is lower
const SIDEWAYS_COST = 4; // an arrow prefers a number in line to a nearer one that is not

/** @type {(Pin & {figure: Figure}) | undefined} */
let pinned;
/** @type {Array<Pin & {figure: Figure}>} What was pinned before each source that was followed. */
let trail = [];

/** @param {Pin} target On the current figure. */
function pin(target) {
  calculateOnce();
  clearMarks();
  if (target.spot?.isResult || (target.cell && !target.spot)) reveal();
  pinned = { ...target, figure: current };
  workingPanel.hidden = false;
  workingPanel.classList.toggle(
    "low",
    current.spots.some(({ canBePinned, box }) => canBePinned && box[1] + box[3] > PANEL_TOP),
  );
  byId("back", HTMLElement).hidden = trail.length === 0;
  current.section.classList.add("pinning");
  if (target.spot) makeTabStop(target.spot);
  describePin();
  focusPin();
}

function describePin() {
  if (!pinned) return;
  const sources = new Set(sourcesOf(pinned));
  for (const spot of current.spots) {
    spot.element.classList.toggle("pinned", spot === pinned.spot);
    spot.element.classList.toggle(
      "source",
      spot.cells.some((cell) => sources.has(cell)),
    );
  }
  offerEdit(pinned.cell);
  writeWorking(pinned, follow);
}

function clearMarks() {
  pinned?.figure.section.classList.remove("pinning");
  for (const { element } of pinned?.figure.spots ?? []) element.classList.remove("pinned", "source");
}

export function focusPin() {
  (pinned?.spot?.element ?? stage).focus({ preventScroll: true });
}

export function unpin() {
  if (workingPanel.contains(document.activeElement)) stage.focus({ preventScroll: true });
  clearMarks();
  offerEdit(undefined);
  pinned = undefined;
  trail = [];
  workingPanel.hidden = true;
}

/** @param {Cell} source */
function follow(source) {
  const longer = pinned ? [...trail, pinned] : trail;
  show(homeOf(source, current), "push");
  trail = longer;
  pin({ cell: source, spot: current.spotOf(source) });
}

export function goBack() {
  const [last, shorter] = [trail.at(-1), trail.slice(0, -1)];
  if (!last) return;
  show(last.figure);
  trail = shorter;
  pin(last);
}

/**
 * Tab stops at one number of a figure, and the arrows reach the rest.
 * @param {Spot | undefined} stop
 */
function makeTabStop(stop) {
  for (const spot of current.spots) if (spot.canBePinned) spot.element.tabIndex = spot === stop ? 0 : -1;
}

/** The number to start from: the one that has the focus, or else the figure's first result. */
function startingSpot() {
  const spots = current.spots.filter(({ canBePinned }) => canBePinned);
  return (
    spots.find(({ element }) => element === document.activeElement) ??
    spots.find(({ text }) => text.classList.contains("on-slide_answer")) ??
    spots.find(({ isResult }) => isResult) ??
    spots.at(0)
  );
}

/** What Enter does: it pins a number, and on one that is pinned it starts typing. */
export function pinOrType() {
  const spot = startingSpot();
  if (pinned && (!pinned.spot || pinned.spot === spot) && beginTyping()) return;
  if (spot) pin({ cell: spot.cell, spot });
}

/**
 * Pins the nearest number in a direction from the one that has the focus.
 * @param {number} right
 * @param {number} down
 */
export function movePin(right, down) {
  const from = startingSpot();
  if (!from) return;
  /** @param {Spot} spot */
  const distance = ({ box, canBePinned, isResult }) => {
    const [x, y] = [0, 1].map((axis) => box[axis] + box[axis + 2] / 2 - from.box[axis] - from.box[axis + 2] / 2);
    const ahead = x * right + y * down;
    const isHidden = isResult && current.section.classList.contains("covered");
    return canBePinned && !isHidden && ahead > 1 ? ahead + SIDEWAYS_COST * Math.abs(x * down + y * right) : Infinity;
  };
  const spot = current.spots.reduce((best, other) => (distance(other) < distance(best) ? other : best), from);
  trail = [];
  pin({ cell: spot.cell, spot });
}

/** @param {MouseEvent} event */
function clickFigure(event) {
  const target = event.target;
  if (!(target instanceof Element) || !current.section.contains(target)) return;
  const spot = current.spots.find(({ element }) => element.contains(target));
  if ((spot ? spot.isResult : !pinned) && reveal()) {
    unpin();
  } else if (!spot?.canBePinned) {
    unpin();
  } else if (spot === pinned?.spot) {
    if (!beginTyping()) unpin();
  } else {
    trail = [];
    pin({ cell: spot.cell, spot });
  }
}

export function startPinning() {
  stage.addEventListener("click", clickFigure);
  byId("back", HTMLElement).addEventListener("click", goBack);
  byId("unpin", HTMLElement).addEventListener("click", unpin);
  addEventListener("resize", () => {
    if (pinned) writeWorking(pinned, follow);
  });
  onEdit(describePin);
  onShow(() => {
    unpin();
    makeTabStop(startingSpot());
  });
}
