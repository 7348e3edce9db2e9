// The spreadsheet's operators and functions. Nothing here knows of word2vec.

/** @import { Formula } from "./formula.js" */

/** @param {number[]} values */
const total = (values) => values.reduce((sum, value) => sum + value, 0);
/** @param {number[][]} lists */
const sumOfProducts = (...lists) => total(lists[0].map((_, at) => lists.reduce((all, list) => all * list[at], 1)));

/** @type {Record<string, (left: number, right: number) => number>} */
const OPERATORS = {
  "=": (left, right) => Number(left === right),
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "^": (left, right) => left ** right,
};

/** @type {Record<string, (...operands: number[][]) => number>} */
const FUNCTIONS = {
  ABS: ([value]) => Math.abs(value),
  AVERAGE: (values) => total(values) / values.length,
  EXP: ([value]) => Math.exp(value),
  IF: ([condition], [then], [otherwise]) => (condition ? then : otherwise),
  INDEX: (row, _, [column]) => row[column - 1], // only ever of one row
  LN: ([value]) => Math.log(value),
  MAX: (...lists) => Math.max(...lists.flat()),
  MIN: (...lists) => Math.min(...lists.flat()),
  MMULT: sumOfProducts, // only ever of a row and a column
  PRODUCT: (values) => values.reduce((product, value) => product * value, 1),
  SUM: (...lists) => total(lists.flat()),
  SUMIF: (keys, [wanted], amounts) => total(amounts.filter((_, at) => keys[at] === wanted)),
  SUMPRODUCT: sumOfProducts,
};

/**
 * From the values that its cells have now.
 * @param {Formula} formula
 * @returns {number}
 */
export function evaluate(formula) {
  switch (formula.kind) {
    case "number":
      return formula.value;
    case "cells":
      return formula.cells[0].value;
    case "negative":
      return -evaluate(formula.operand);
    case "operator":
      return OPERATORS[formula.sign](evaluate(formula.left), evaluate(formula.right));
    case "function":
      return FUNCTIONS[formula.name](...formula.operands.map(valuesOf));
  }
}

/** @param {Formula} formula */
function valuesOf(formula) {
  return formula.kind === "cells" ? formula.cells.map((cell) => cell.value) : [evaluate(formula)];
}
