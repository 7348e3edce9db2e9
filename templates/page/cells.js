// The cells of the workbook's steps, and their recalculation.

/**
 * @import { Formula } from "./formula.js"
 * @import { Source, StepData } from "./lesson.js"
 */
import { evaluate } from "./evaluate.js";
import { parse } from "./formula.js";
import { lesson } from "./lesson.js";

const REFERENCE = /^(?:'(.+)'!)?([A-Z]+)(\d+)(?::([A-Z]+)(\d+))?$/;

/** One number of a stage, however often the sheet repeats it. */
export class Cell {
  /** @type {Formula | undefined} */
  #formula;

  /**
   * @param {Sheet} sheet
   * @param {string} stage
   * @param {number} place Counted along the rows.
   */
  constructor(sheet, stage, place) {
    this.sheet = sheet;
    this.stage = stage;
    this.place = place;
    this.data = sheet.data.stages[stage];
    this.row = Math.floor(place / this.data.shape[1]);
    this.column = place % this.data.shape[1];
    /** NaN where a page that cannot be edited has left the cell out. */
    this.value = this.data.values?.[place] ?? NaN;
  }

  get formulaText() {
    return this.data.formulas?.[this.place];
  }

  get formula() {
    if (this.formulaText) this.#formula ??= this.sheet.parse(this.formulaText);
    return this.#formula;
  }

  /** The formula as it is best explained. */
  get reading() {
    const text = this.data.readings?.[this.place];
    return text ? this.sheet.parse(text) : this.formula;
  }

  /** As in `W1[cat, 0]`. */
  get name() {
    const places = [this.row, this.column];
    const labels = this.data.axes.map((axis, at) => (this.sheet.data.labels[axis] ?? lesson.labels[axis])[places[at]]);
    return labels.length ? `${this.stage}[${labels.join(", ")}]` : this.stage;
  }

  /** Its value if nothing were typed over it. */
  get ownValue() {
    return this.data.values?.[this.place] ?? (this.formula ? evaluate(this.formula) : NaN);
  }
}

class Sheet {
  /** @type {Map<string, Cell[]>} */
  #stages = new Map();
  /** @type {Map<string, Cell[]>} */
  #references = new Map();

  /** @param {StepData} data */
  constructor(data) {
    this.data = data;
  }

  /**
   * A sheet may repeat a vector in several columns, which are all the same cells.
   * @param {string} stage
   * @param {number} row
   * @param {number} column
   */
  cell(stage, row, column) {
    const width = this.data.stages[stage].shape[1];
    const place = row * width + (column % width);
    const cells = this.#stages.get(stage) ?? [];
    this.#stages.set(stage, cells);
    return (cells[place] ??= new Cell(this, stage, place));
  }

  /** In order of computation. */
  *cells() {
    for (const [stage, { shape }] of Object.entries(this.data.stages)) {
      for (let row = 0; row < shape[0]; row++) {
        for (let column = 0; column < shape[1]; column++) yield this.cell(stage, row, column);
      }
    }
  }

  /** @param {string} text */
  parse(text) {
    return parse(text, (reference) => {
      const cells = this.#references.get(reference) ?? this.#cellsAt(reference);
      this.#references.set(reference, cells);
      return cells;
    });
  }

  /** @param {string} reference */
  #cellsAt(reference) {
    const [, name, left, top, right = left, bottom = top] = REFERENCE.exec(reference.replaceAll("$", "")) ?? [];
    const sheet = sheets.find(({ data }) => data.sheet === name) ?? this;
    const [first, last] = [columnNumber(left), columnNumber(right)];
    const cells = [];
    for (let row = Number(top); row <= Number(bottom); row++) {
      for (let column = first; column <= last; column++) cells.push(sheet.#cellAt(row, column));
    }
    return cells;
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #cellAt(row, column) {
    const area = this.data.areas.find(
      (it) => it.top <= row && row <= it.bottom && it.left <= column && column <= it.right,
    );
    if (!area) throw new RangeError(`${this.data.sheet} has no stage at row ${row}, column ${column}`);
    const [down, across] = [row - area.top, column - area.left + area.skipped];
    return area.turned ? this.cell(area.stage, across, down) : this.cell(area.stage, down, across);
  }

  /**
   * Where the workbook has the cell first, as in `'Step 1'!O75`.
   * @param {Cell} cell
   */
  address(cell) {
    for (const area of this.data.areas.filter(({ stage }) => stage === cell.stage)) {
      const [down, across] = area.turned ? [cell.column, cell.row] : [cell.row, cell.column];
      const column = area.left + across - area.skipped;
      if (column <= area.right) return `'${this.data.sheet}'!${columnLetters(column)}${area.top + down}`;
    }
    return "";
  }
}

/** @param {string} letters */
function columnNumber(letters) {
  return [...letters].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0);
}

/**
 * @param {number} number
 * @returns {string}
 */
function columnLetters(number) {
  return number ? columnLetters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26)) : "";
}

export const sheets = lesson.steps.map((data) => new Sheet(data));
const sheetOfStep = new Map(sheets.map((sheet) => [sheet.data.number, sheet]));
/** @type {Map<Cell, number>} */
export const typedOver = new Map();
let isCalculated = Boolean(lesson.refusal); // such a page comes with its values

/** Works every cell out again, and says whether all are still finite. */
export function recalculate() {
  let isFinite = true;
  for (const sheet of sheets) {
    for (const cell of sheet.cells()) {
      cell.value = typedOver.get(cell) ?? cell.ownValue;
      isFinite &&= Number.isFinite(cell.value);
    }
  }
  isCalculated = true;
  return isFinite;
}

/** The figures come drawn, so this waits until a value is needed. */
export function calculateOnce() {
  if (!isCalculated) recalculate();
}

/** @type {Record<string, (operands: Formula[]) => Formula>} DERIVATIONS of sheetw2v/figures/phrases.py */
const DERIVATIONS = {
  sum: (operands) => ({ kind: "function", name: "SUM", operands }),
  difference: ([left, right]) => ({ kind: "operator", sign: "-", left, right }),
  ln: (operands) => ({ kind: "function", name: "LN", operands }),
  largest: (operands) => ({
    kind: "function",
    name: "MAX",
    operands: operands.map((operand) => ({ kind: "function", name: "ABS", operands: [operand] })),
  }),
  surprise: ([, exact]) => exact,
};

/**
 * What a figure's number stands for.
 * @param {Source} source
 * @param {boolean} asExplained
 * @returns {Formula}
 */
export function formulaOf(source, asExplained = false) {
  if (typeof source === "number") return { kind: "number", value: source };
  if (Array.isArray(source)) {
    const [step, stage, row, column] = source;
    const cell = sheetOfStep.get(step)?.cell(stage, row, column);
    return cell ? { kind: "cells", cells: [cell] } : { kind: "number", value: NaN };
  }
  const operands = source.operands.map((operand) => formulaOf(operand, asExplained));
  if (asExplained && source.how === "surprise") return { kind: "negative", operand: DERIVATIONS.ln([operands[0]]) };
  return DERIVATIONS[source.how](operands);
}

/**
 * The cell that a formula is nothing but a reference to, if any.
 * @param {Formula | undefined} formula
 */
export function soleCell(formula) {
  return formula?.kind === "cells" ? formula.cells[0] : undefined;
}

/**
 * A stage's rows as they are now, unrounded.
 * @param {number} step
 * @param {string} stage
 */
export function stageValues(step, stage) {
  calculateOnce();
  const sheet = sheetOfStep.get(step);
  if (!sheet?.data.stages[stage]) throw new RangeError(`the page has no stage ${stage} in step ${step}`);
  const [rows, columns] = sheet.data.stages[stage].shape;
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (__, column) => sheet.cell(stage, row, column).value),
  );
}
