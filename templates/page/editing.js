// Typing over weights and the learning rate.

/** @import { Cell } from "./cells.js" */
import { spell } from "./arithmetic.js";
import { calculateOnce, recalculate, sheets, typedOver } from "./cells.js";
import { byId, root } from "./elements.js";
import { figures } from "./figures.js";
import { lesson } from "./lesson.js";
import { refreshCurrent, stage } from "./navigation.js";
import { typedNumber } from "./numbers.js";

const RATE = "learning_rate";
const OVERFLOW = "That makes a later number overflow. Type a smaller one.";
const weightForm = byId("weight-form", HTMLElement);
const weightField = byId("weight", HTMLInputElement);
const weightSlider = byId("weight-slider", HTMLInputElement);
const rateField = byId("rate", HTMLInputElement);
const resetButton = byId("reset", HTMLButtonElement);
const rates = sheets.map((sheet) => sheet.cell(RATE, 0, 0));
/** @type {Array<() => void>} */
const editListeners = [];
/** @type {Cell | undefined} */
let offered;

/** @param {() => void} listener Called whenever the cells have new values. */
export function onEdit(listener) {
  editListeners.push(listener);
}

/**
 * The cell itself if it is given, or the weight that it is a copy of.
 * @param {Cell | undefined} cell
 */
function editableBehind(cell) {
  if (!cell || lesson.refusal) return undefined;
  if (cell.data.given) return cell;
  if (cell.formula?.kind !== "function" || cell.formula.name !== "INDEX") return undefined;
  const [source] = spell(cell.formula, 1);
  return typeof source !== "string" && source.data.given ? source : undefined;
}

/**
 * Sets a cell, or says why not. There is one learning rate for all steps.
 * @param {Cell} cell
 * @param {number} value
 * @returns {string}
 */
function typeOver(cell, value) {
  const limit = lesson.largest.toLocaleString("en");
  if (cell.stage === RATE && !(value >= 0 && value < lesson.largest)) return `Type a rate from 0 to under ${limit}.`;
  if (!(Math.abs(value) < lesson.largest)) return `Type a number between −${limit} and ${limit}.`;
  const before = [...typedOver];
  for (const target of cell.stage === RATE ? rates : [cell]) {
    if (value === (cell.stage === RATE ? rates[0] : cell).ownValue) typedOver.delete(target);
    else typedOver.set(target, value);
  }
  if (!recalculate()) {
    typedOver.clear();
    for (const [target, earlier] of before) typedOver.set(target, earlier);
    recalculate();
    return OVERFLOW;
  }
  announceEdit();
  return "";
}

function announceEdit() {
  for (const figure of figures) figure.isStale = figure.data.step !== null;
  root.classList.toggle("edited", typedOver.size > 0);
  resetButton.disabled = typedOver.size === 0;
  restore(rateField, rates[0]);
  refreshCurrent();
  for (const listener of editListeners) listener();
}

/**
 * @param {HTMLInputElement} field
 * @param {string} complaint
 */
function complain(field, complaint) {
  field.ariaInvalid = String(complaint !== "");
  byId(`${field.id}-error`, HTMLElement).textContent = complaint;
}

/**
 * @param {HTMLInputElement} field
 * @param {Cell} cell
 */
function restore(field, cell) {
  field.value = field.defaultValue = String(Number(cell.value.toPrecision(6)));
  complain(field, "");
}

/**
 * Takes what a field holds, and says whether it could. A field that was left as it was changes nothing.
 * @param {HTMLInputElement} field
 * @param {Cell} cell
 */
function take(field, cell) {
  if (field.value === field.defaultValue) {
    complain(field, "");
    return true;
  }
  calculateOnce();
  const value = typedNumber(field.value);
  const complaint = typeof value === "string" ? value : typeOver(cell, value);
  complain(field, complaint);
  return !complaint;
}

/**
 * Shows the field for a pinned cell, if it can be typed over.
 * @param {Cell | undefined} cell
 */
export function offerEdit(cell) {
  const previous = offered;
  offered = editableBehind(cell);
  weightForm.hidden = !offered;
  if (!offered) return;
  restore(weightField, offered);
  const isRate = offered.stage === RATE;
  const reach = Math.max(isRate ? 1 : 3, Math.ceil(Math.abs(offered.value)));
  // The scale stays put under a hand that is sliding.
  if (offered !== previous || reach > Number(weightSlider.max)) {
    Object.assign(weightSlider, { min: isRate ? 0 : -reach, max: reach });
  }
  weightSlider.valueAsNumber = offered.value;
  byId("weight-label", HTMLElement).textContent = offered === cell ? "Type over" : `Type over ${offered.name}`;
}

/** Moves to the field, so that typing replaces the number. Says whether there is one. */
export function beginTyping() {
  if (!offered) return false;
  weightField.focus();
  weightField.select();
  return true;
}

/**
 * @param {HTMLInputElement} field
 * @param {() => Cell | undefined} target
 * @param {() => void} leave
 */
function listenTo(field, target, leave) {
  const takeEntry = () => {
    const cell = target();
    return cell !== undefined && take(field, cell);
  };
  field.addEventListener("change", takeEntry);
  field.addEventListener("focus", () => field.select());
  field.addEventListener("keydown", (event) => {
    const cell = target();
    if (event.isComposing || !cell || !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === "Escape") field.value = field.defaultValue;
    if (takeEntry()) leave();
  });
}

/** @param {() => void} returnToPin */
export function startEditing(returnToPin) {
  const hint = byId("hint", HTMLElement);
  const hasSteps = figures.some(({ data }) => data.step !== null);
  if (lesson.refusal) {
    byId("rate-form", HTMLElement).hidden = true;
    hint.textContent = hasSteps ? lesson.refusal : "";
    hint.classList.add("refusal");
    return;
  }
  restore(rateField, rates[0]);
  listenTo(
    rateField,
    () => rates[0],
    () => stage.focus(),
  );
  listenTo(weightField, () => offered, returnToPin);
  weightSlider.addEventListener("input", () => {
    if (offered) complain(weightField, typeOver(offered, weightSlider.valueAsNumber));
  });
  resetButton.addEventListener("click", () => {
    typedOver.clear();
    recalculate();
    stage.focus();
    announceEdit();
  });
}
