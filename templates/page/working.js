// Writes out a pinned number: its arithmetic once with names and once with values, and where its sources are.

/**
 * @import { Spelling } from "./arithmetic.js"
 * @import { Cell } from "./cells.js"
 * @import { Spot } from "./figures.js"
 * @import { Formula } from "./formula.js"
 * @import { Format } from "./lesson.js"
 * @typedef {{cell?: Cell, spot?: Spot}} Pin A sum on a figure is no cell, and a cell that is left out has no spot.
 */
import { LEFT_OUT, spell } from "./arithmetic.js";
import { formulaOf, typedOver } from "./cells.js";
import { button, byId } from "./elements.js";
import { evaluate } from "./evaluate.js";
import { figures, homeOf, valueOf } from "./figures.js";
import { lesson } from "./lesson.js";
import { current } from "./navigation.js";
import { toShow, written } from "./numbers.js";

const MOST_TERMS = 12; // until all are asked for
const LOGARITHM_DIGITS = 4;
const TOLERANCE = 1e-6;
/** @type {Format} */
const PLAIN = { decimals: 3, bare_zero: true };
export const workingPanel = byId("working", HTMLElement);
const [names, values] = [byId("names", HTMLElement), byId("values", HTMLElement)];

/**
 * @param {Pin} pin
 * @returns {Formula | undefined}
 */
function workingOf({ cell, spot }) {
  if (cell) return typedOver.has(cell) ? undefined : unlessUnderflown(cell.reading, cell.formula);
  return spot && unlessUnderflown(formulaOf(spot.numbers[0].source, true), formulaOf(spot.numbers[0].source));
}

/**
 * A probability that has been rounded to 0 or 1 no longer explains a loss, so then the safe formula has to.
 * @param {Formula | undefined} taught
 * @param {Formula | undefined} safe
 */
function unlessUnderflown(taught, safe) {
  return taught && safe && Math.abs(evaluate(taught) - evaluate(safe)) > TOLERANCE ? safe : taught;
}

/**
 * A probability, with the digits that its logarithm needs.
 * @param {Cell} cell
 * @param {boolean} isFromOne Whether it is taken from 1 first.
 */
function chanceText(cell, isFromOne) {
  if (Number.isNaN(cell.value)) return cell.name;
  const format = formatOf(cell);
  const digits = Math.max(format.digits ?? 0, LOGARITHM_DIGITS);
  return written(cell.value, { ...format, never_zero: true, digits, origin: Number(isFromOne) });
}

/**
 * @param {Pin} pin
 * @returns {Cell[]}
 */
export function sourcesOf(pin) {
  const formula = workingOf(pin);
  return formula ? spell(formula, Infinity).filter((part) => typeof part !== "string") : [];
}

/**
 * As this figure writes the cell's stage, so that the same digits can be found above. Otherwise as another does.
 * @param {Cell} cell
 */
function formatOf(cell) {
  for (const figure of [current, ...figures.filter(({ data }) => data.step === cell.sheet.data.number)]) {
    const formats = figure.spots
      .filter((spot) => spot.cell?.stage === cell.stage)
      .map(({ numbers }) => numbers[0].format);
    const format = formats.map((index) => lesson.formats[index]).find(({ percent }) => !percent);
    if (format) return figure === current ? format : toShow(format, cell.value);
  }
  return toShow(PLAIN, cell.value);
}

/**
 * @param {Cell} cell
 * @param {number} value
 * @param {boolean} bracketed
 */
function valueText(cell, value = cell.value, bracketed = false) {
  if (Number.isNaN(value)) return cell.name;
  return written(value, { ...formatOf(cell), never_zero: true, bracketed });
}

/** @param {Cell} cell */
function nameText(cell) {
  const step = cell.sheet.data.number;
  return step === current.data.step ? cell.name : `${cell.name} of step ${step.toLocaleString("en")}`;
}

/** @param {Cell} cell */
function origin(cell) {
  if (typedOver.has(cell)) return `Typed over. It was ${valueText(cell, cell.ownValue)}.`;
  if (cell.stage === "learning_rate") return "The learning rate says how far each step moves the weights.";
  if (cell.data.given) return "A weight that this step starts from.";
  if (Number.isNaN(cell.value)) return "This page is too large to hold the numbers that it does not show.";
  return "It comes from the text and its words, not from the weights.";
}

/** @param {string} text */
function strong(text) {
  return Object.assign(document.createElement("strong"), { textContent: text });
}

/**
 * With as many terms as fit the lines that the style sheet allows. Says whether none had to go.
 * @param {HTMLElement} line
 * @param {(most: number) => Array<string | Node>} content
 */
function fill(line, content) {
  const style = getComputedStyle(line);
  const height = (Number(style.getPropertyValue("--lines")) + 0.5) * parseFloat(style.lineHeight);
  for (let most = MOST_TERMS; most > 0; most--) {
    line.replaceChildren(...content(most));
    if (line.offsetHeight <= height) return most === MOST_TERMS;
  }
  return false;
}

/**
 * @param {Pin} pin
 * @param {(source: Cell) => void} follow
 */
export function writeWorking(pin, follow) {
  const { cell, spot } = pin;
  const formula = workingOf(pin);
  const number = spot?.numbers[0];
  let result = cell ? valueText(cell) : "";
  if (number && (!cell || lesson.formats[number.format].percent)) {
    const drawn = written(valueOf(number.source), { ...lesson.formats[number.format], bracketed: false });
    result = cell ? `${result} = ${drawn}` : drawn;
  }

  /** @type {(spelling: Spelling, text: (source: Cell, afterSign: boolean) => string, expand: () => void) => Array<string | Node>} */
  const terms = (spelling, text, expand) =>
    spelling.map((part, at) => {
      if (typeof part === "string" && part !== LEFT_OUT) return part;
      const afterSign = typeof spelling[at - 1] === "string" && /[-−+×/^] ?$/.test(String(spelling[at - 1]));
      const term = typeof part === "string" ? button(part, expand) : button(text(part, afterSign), () => follow(part));
      term.className = "term";
      term.title = typeof part === "string" ? "Show every term" : nameText(part);
      return term;
    });

  if (formula) {
    /** @type {(most: number) => Array<string | Node>} */
    const named = (most) => [
      ...(cell ? [strong(cell.name), " = "] : []),
      ...terms(spell(formula, most), nameText, () => names.replaceChildren(...named(Infinity))),
    ];
    /** @type {(most: number) => Array<string | Node>} */
    const valued = (most) => {
      const spelling = spell(formula, most);
      const expand = () => values.replaceChildren(...valued(Infinity));
      /** @type {(source: Cell, afterSign: boolean) => string} */
      const text = (source, afterSign) =>
        spelling.includes("ln(") && source.stage.startsWith("y_pred")
          ? chanceText(source, afterSign)
          : valueText(source, source.value, afterSign);
      const sum = terms(spelling, text, expand);
      return [...(spelling.length > 1 ? ["= ", ...sum, " "] : []), "=\u00a0", strong(result)];
    };
    // In large type for the back row, if it is short enough.
    workingPanel.classList.add("large");
    if (!(fill(names, named) && fill(values, valued))) {
      workingPanel.classList.remove("large");
      fill(names, named);
      fill(values, valued);
    }
  } else if (cell) {
    workingPanel.classList.remove("large");
    names.replaceChildren(strong(Number.isNaN(cell.value) ? cell.name : `${cell.name} = ${result}`));
    values.replaceChildren(cell.data.given && lesson.refusal ? lesson.refusal : origin(cell));
  }
  writeLinks(pin, follow);
}

/**
 * A button for each stage that is worked out on another figure, and the cell's place in the workbook.
 * @param {Pin} pin
 * @param {(source: Cell) => void} follow
 */
function writeLinks(pin, follow) {
  const sources = sourcesOf(pin).filter(({ value }) => !Number.isNaN(value));
  const links = [];
  for (const name of new Set(sources.map((source) => source.stage))) {
    const ofStage = sources.filter((source) => source.stage === name);
    const source = ofStage.find(({ value }) => value !== 0) ?? ofStage[0];
    const home = homeOf(source, current);
    if (home === current) continue;
    links.push(
      Object.assign(
        button(`${name}: figure ${home.index + 1}`, () => follow(source)),
        { title: home.title },
      ),
    );
  }
  byId("sources", HTMLElement).replaceChildren(...(links.length ? ["From", ...links] : []));

  const { cell } = pin;
  const address = byId("address", HTMLElement);
  address.textContent = cell ? `In the workbook: ${cell.sheet.address(cell)}` : "";
  address.title = cell?.formulaText ? `=${cell.formulaText}` : "";
}
