// Which figure is shown: its address, the bar's controls and the list of contents.

/** @import { Figure } from "./figures.js" */
import { byId, root } from "./elements.js";
import { figures } from "./figures.js";

export const stage = byId("stage", HTMLElement);
export const contents = byId("contents", HTMLDialogElement);
const stepChoice = byId("step", HTMLSelectElement);
const stepNumbers = [...new Set(figures.flatMap(({ data }) => data.step ?? []))];
const hasAddresses = location.protocol !== "about:"; // a notebook's frame has none
const lessonTitle = document.title;
/** @type {Array<() => void>} */
const showListeners = [];

export let current = figures[0];

/** @param {() => void} listener Called whenever another figure is shown. */
export function onShow(listener) {
  showListeners.push(listener);
}

/**
 * @param {Figure | undefined} figure
 * @param {"push" | "replace" | "keep"} address What becomes of the browser's history.
 */
export function show(figure, address = "replace") {
  if (!figure || figure.section.classList.contains("current")) return;
  // First, so that a half-typed entry is taken while its figure is still shown.
  if (document.activeElement?.matches("#stage *, input")) stage.focus({ preventScroll: true });
  current.section.classList.remove("current");
  current = figure;
  current.section.classList.add("current");
  refreshCurrent();
  stage.scrollTop = 0;

  const position = `${figure.index + 1} of ${figures.length}`;
  byId("position", HTMLElement).textContent = position;
  byId("announcement", HTMLElement).textContent = `${figure.title}. ${position}`;
  byId("previous", HTMLButtonElement).disabled = figure.index === 0;
  byId("next", HTMLButtonElement).disabled = figure.index === figures.length - 1;
  if (document.activeElement?.matches(":disabled")) stage.focus({ preventScroll: true });
  stepChoice.value = String(figure.data.step ?? "");
  document.title = `${figure.title} · ${lessonTitle}`;
  for (const listener of showListeners) listener();
  if (hasAddresses && address === "push") history.pushState(null, "", `#${figure.section.id}`);
  if (hasAddresses && address === "replace") history.replaceState(null, "", `#${figure.section.id}`);
}

export function refreshCurrent() {
  current.refresh();
  current.crop(getComputedStyle(root).getPropertyValue("--cropped") !== "");
}

/** @param {number} distance */
export function moveBy(distance) {
  show(figures[current.index + distance]);
}

/** @param {number} distance */
export function moveStepsBy(distance) {
  const place = current.data.step === null ? stepNumbers.length : stepNumbers.indexOf(current.data.step);
  showInStep(stepNumbers[place + distance]);
}

/** @param {number | undefined} step */
function showInStep(step) {
  const ofStep = figures.filter(({ data }) => data.step === step);
  show(ofStep.find(({ data }) => data.name === current.data.name) ?? ofStep[0]);
}

/** @param {string} address */
function figureAt(address) {
  return figures.find(({ section }) => `#${section.id}` === address);
}

export function openContents() {
  contents.showModal();
  for (const link of contents.querySelectorAll("a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${current.section.id}` ? "page" : null;
    const group = link.closest("details");
    if (group && (link.ariaCurrent || stepNumbers.length <= 1)) group.open = true;
    if (link.ariaCurrent) link.focus();
  }
}

export function startNavigation() {
  stepChoice.append(...stepNumbers.map((step) => new Option(`Step ${step.toLocaleString("en")}`, String(step))));
  if (figures.some(({ data }) => data.step === null)) stepChoice.append(new Option("Results", ""));
  stepChoice.hidden = stepNumbers.length < 2;
  stepChoice.addEventListener("change", () => {
    if (stepChoice.value) showInStep(Number(stepChoice.value));
    else show(figures.find(({ data }) => data.step === null));
    stage.focus();
  });
  byId("previous", HTMLButtonElement).addEventListener("click", () => moveBy(-1));
  byId("next", HTMLButtonElement).addEventListener("click", () => moveBy(1));
  byId("open-contents", HTMLButtonElement).addEventListener("click", openContents);
  byId("close-contents", HTMLButtonElement).addEventListener("click", () => contents.close());
  contents.addEventListener("click", (event) => {
    const link = event.target instanceof HTMLAnchorElement ? event.target : undefined;
    if (!link && event.target !== contents) return;
    event.preventDefault();
    contents.close();
    stage.focus();
    show(figureAt(link?.getAttribute("href") ?? ""), "push");
  });
  addEventListener("hashchange", () => show(figureAt(location.hash) ?? figures[0], "keep"));
  addEventListener("resize", refreshCurrent);
  show(figureAt(location.hash) ?? figures[0], "keep");
}
