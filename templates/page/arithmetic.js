// Spells a formula as it would stand on a blackboard: sums term by term, and look-ups as what they find.

/**
 * @import { Cell } from "./cells.js"
 * @import { Formula } from "./formula.js"
 * @typedef {Array<string | Cell>} Spelling
 * @typedef {{spelling: Spelling, rank: number}} Piece Its rank is the precedence of its weakest operator.
 * @typedef {{sign: string, formula: Formula}} Term
 */
import { evaluate } from "./evaluate.js";
import { PRECEDENCE } from "./formula.js";

export const LEFT_OUT = "…";
const [SUM, PRODUCT, POWER, WHOLE] = [2, 3, 4, 5];
const ALWAYS_IN_FULL = 3; // terms
/** @type {Record<string, string>} */
const SIGNS = { "+": " + ", "-": " − ", "*": " × ", "/": " / ", "^": "^", ",": ", " };

/**
 * @param {Formula} formula
 * @param {number} most The most terms to keep of any one sum, product or list.
 */
export function spell(formula, most) {
  return piece(formula, most).spelling;
}

/**
 * @param {Formula} formula
 * @param {number} most
 * @returns {Piece}
 */
function piece(formula, most) {
  switch (formula.kind) {
    case "number":
      return { spelling: [String(formula.value)], rank: WHOLE };
    case "cells":
      return { spelling: [formula.cells[0]], rank: WHOLE };
    case "negative":
      return { spelling: ["−", ...within(piece(formula.operand, most), WHOLE)], rank: SUM };
    case "function":
      return call(formula.name, formula.operands, most);
    case "operator": {
      const rank = PRECEDENCE[formula.sign] ?? SUM;
      if (rank === SUM) return series(summands(formula), SUM, most);
      const [left, right] = [piece(formula.left, most), piece(formula.right, most)];
      return { spelling: [...within(left, rank), SIGNS[formula.sign], ...within(right, POWER)], rank };
    }
  }
}

/**
 * In brackets, if it binds less tightly than its place needs.
 * @param {Piece} inner
 * @param {number} rank
 */
function within(inner, rank) {
  return inner.rank < rank ? ["(", ...inner.spelling, ")"] : inner.spelling;
}

/**
 * @param {Formula} formula
 * @returns {Term[]}
 */
function summands(formula) {
  if (formula.kind !== "operator" || PRECEDENCE[formula.sign] !== SUM) return [{ sign: "+", formula }];
  return [...summands(formula.left), { sign: formula.sign, formula: formula.right }];
}

/**
 * @param {Formula} formula
 * @returns {Formula[]} A range's cells one by one.
 */
function members(formula) {
  return formula.kind === "cells" ? formula.cells.map((cell) => ({ kind: "cells", cells: [cell] })) : [formula];
}

/**
 * @param {string} name
 * @param {Formula[]} operands
 * @param {number} most
 * @returns {Piece}
 */
function call(name, operands, most) {
  const [first, second, third] = operands;
  const all = operands.flatMap(members);
  /** @type {(formulas: Formula[], sign: string, rank: number) => Piece} */
  const joined = (formulas, sign, rank) =>
    series(
      formulas.map((formula) => ({ sign, formula })),
      rank,
      most,
    );
  switch (name) {
    case "SUM":
      return joined(all, "+", SUM);
    case "PRODUCT":
      return joined(all, "*", PRODUCT);
    case "AVERAGE":
      return { spelling: [...within(joined(all, "+", SUM), PRODUCT), SIGNS["/"], String(all.length)], rank: PRODUCT };
    case "SUMPRODUCT":
    case "MMULT": {
      if (!second) return piece(first, most);
      const rights = members(second);
      return joined(
        members(first).map((left, at) => ({ kind: "operator", sign: "*", left, right: rights[at] })),
        "+",
        SUM,
      );
    }
    case "SUMIF": {
      const [keys, wanted] = [members(first).map(evaluate), evaluate(second)];
      return joined(
        members(third).filter((_, at) => keys[at] === wanted),
        "+",
        SUM,
      );
    }
    case "INDEX":
      return piece(members(first)[evaluate(third) - 1], most);
    case "IF":
      return piece(evaluate(first) ? second : third, most);
    case "MIN": // only ever a guard against overflow
      return piece(evaluate(first) > evaluate(second) ? second : first, most);
    default:
      return { spelling: [`${name.toLowerCase()}(`, ...joined(all, ",", 0).spelling, ")"], rank: WHOLE };
  }
}

/**
 * @param {Term[]} terms
 * @param {number} rank
 * @param {number} most
 * @returns {Piece}
 */
function series(terms, rank, most) {
  if (!terms.length) return { spelling: ["0"], rank: WHOLE };
  if (terms.length === 1) return piece(terms[0].formula, most);
  const kept = worthKeeping(terms, most, rank === 0);
  /** @type {Spelling} */
  const spelling = [];
  terms.forEach(({ sign, formula }, at) => {
    if (!kept.has(at) && at > 0 && !kept.has(at - 1)) return;
    if (at > 0) spelling.push(SIGNS[sign]);
    spelling.push(...(kept.has(at) ? within(piece(formula, most), at > 0 ? rank + 1 : rank) : [LEFT_OUT]));
  });
  return { spelling, rank };
}

/**
 * The places of the terms to show: the first ones and the last, but zeros only if there is room, and never one
 * whose value the page lacks. Of a list, which is always that of a maximum, the largest stays.
 * @param {Term[]} terms
 * @param {number} most
 * @param {boolean} isList
 */
function worthKeeping(terms, most, isList) {
  const values = terms.map(({ formula }) => evaluate(formula));
  const places = [...terms.keys()];
  if (terms.length <= ALWAYS_IN_FULL) return new Set(places);
  const known = places.filter((at) => !Number.isNaN(values[at]));
  const telling = known.filter((at) => values[at] !== 0);
  const largest = isList && known.length ? [known.reduce((best, at) => (values[at] > values[best] ? at : best))] : [];
  const wanted = new Set([...largest, ...telling.slice(0, 1), ...telling.slice(-1), ...telling, ...known]);
  return new Set([...wanted].slice(0, most));
}
