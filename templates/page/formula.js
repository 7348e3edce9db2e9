// Reads a spreadsheet formula into a tree.

/**
 * @import { Cell } from "./cells.js"
 * @typedef {{kind: "number", value: number}
 *   | {kind: "cells", cells: Cell[]}
 *   | {kind: "negative", operand: Formula}
 *   | {kind: "operator", sign: string, left: Formula, right: Formula}
 *   | {kind: "function", name: string, operands: Formula[]}} Formula
 */

const TOKEN = /[A-Z]+\(|(?:'[^']+'!)?\$?[A-Z]+\$?\d+(?::\$?[A-Z]+\$?\d+)?|[\d.]+|./g;
/** @type {Record<string, number | undefined>} */
export const PRECEDENCE = { "=": 1, "+": 2, "-": 2, "*": 3, "/": 3, "^": 4 };

/**
 * @param {string} text
 * @param {(reference: string) => Cell[]} cellsAt
 * @returns {Formula}
 */
export function parse(text, cellsAt) {
  const tokens = text.match(TOKEN) ?? [];
  let next = 0;

  /**
   * @param {number} weakest The precedence of the weakest operator to take in.
   * @returns {Formula}
   */
  function expression(weakest) {
    let left = operand();
    for (let rank; (rank = PRECEDENCE[tokens[next]] ?? 0) >= weakest;) {
      left = { kind: "operator", sign: tokens[next++], left, right: expression(rank + 1) };
    }
    return left;
  }

  /** @returns {Formula} */
  function operand() {
    const token = tokens[next++];
    if (token === "-") return { kind: "negative", operand: operand() };
    if (/^[\d.]/.test(token)) return { kind: "number", value: Number(token) };
    if (!token.endsWith("(")) return { kind: "cells", cells: cellsAt(token) };
    const operands = [];
    do operands.push(expression(1));
    while (tokens[next++] === ",");
    return token === "(" ? operands[0] : { kind: "function", name: token.slice(0, -1), operands };
  }

  const formula = expression(1);
  if (next !== tokens.length) throw new SyntaxError(`cannot read the formula ${text}`);
  return formula;
}
