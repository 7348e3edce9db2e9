// Writing numbers as the figures do, and reading those that people type.

/** @import { Format } from "./lesson.js" */

const TOO_LONG = 1e9;
const SMALLEST_CHANCE = 1e-6;
const MOST_DECIMALS = 14;

/**
 * As `Format.show` in sheetw2v/figures/phrases.py, but for numbers that only an edit can make so large.
 * @param {number} value
 * @param {Format} format
 */
export function written(value, format) {
  if (value === 0 && format.bare_zero) return "0";
  const size = Math.abs(value) * (format.percent ? 100 : 1) * (1 + 1e-14);
  const distance = Math.abs(value - (format.origin ?? 0));
  const significant = format.digits ?? 0;
  const isTiny = significant > 0 && !format.origin && distance < SMALLEST_CHANCE;
  const needed = significant && distance && !isTiny ? significant - 1 - Math.floor(Math.log10(distance)) : 0;
  const decimals = Math.max(format.decimals, Math.min(MOST_DECIMALS, needed));
  let digits = size < TOO_LONG ? size.toFixed(decimals) : size.toExponential(2);
  const roundsToZero = Number(digits) === 0;
  if (format.never_zero && value && (isTiny || roundsToZero)) {
    digits = Math.abs(value).toExponential(Math.max(1, significant - 1));
    digits = digits.replace("-", "−");
  } else if (format.trimmed && format.decimals && size < TOO_LONG) digits = digits.replace(/\.?0*$/, "");
  const text = format.percent ? `${digits}%` : digits;
  if (value >= 0 || (roundsToZero && !format.never_zero)) return text;
  return format.bracketed ? `(−${text})` : `−${text}`;
}

/**
 * The format, with more decimals where it would show less than two digits of the value.
 * @param {Format} format
 * @param {number} value
 * @returns {Format}
 */
export function toShow(format, value) {
  const needed = value === 0 ? 0 : Math.min(9, 1 - Math.floor(Math.log10(Math.abs(value))));
  return { ...format, decimals: Math.max(format.decimals, needed) };
}

/**
 * A number, or why the entry is none. A decimal comma will do, unless it may as well be a thousands separator.
 * @param {string} entry
 * @returns {number | string}
 */
export function typedNumber(entry) {
  const text = entry.normalize("NFKC").trim().replace(/[−–]/g, "-");
  if (/^[-+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    return `That can be read in two ways: type ${text.replace(",", ".")} or ${text.replace(",", "")}.`;
  }
  if (!/^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i.test(text)) return "Type a number, such as 0.25.";
  return Number(text.replace(",", "."));
}
