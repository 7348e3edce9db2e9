// The data that sheetw2v/writers/page/ puts into the page.

/**
 * @typedef {[step: number, stage: string, row: number, column: number]} CellSource
 * @typedef {{how: string, operands: Source[]}} DerivedSource
 * @typedef {CellSource | DerivedSource | number} Source
 * @typedef {"percent" | "bare_zero" | "never_zero" | "trimmed" | "bracketed"} FormatSwitch
 * @typedef {{decimals: number, digits?: number, origin?: number} & Partial<Record<FormatSwitch, boolean>>} Format
 * @typedef {{source: Source, format: number}} Quoted A number in a phrase. Its format is one of `lesson.formats`.
 * @typedef {{left: Source, right: Source, ifLess: Phrase, otherwise: Phrase}} Claim
 * @typedef {Array<string | Quoted | Claim>} Phrase
 * @typedef {[x: number, y: number, width: number, height: number]} Box
 * @typedef {[x: number, y: number]} Point
 *
 * @typedef {{kind: "text", phrase: Phrase, box?: Box}} LiveText Prose outside the drawing has no box.
 * @typedef {{kind: "bar", box: Box, amount: Source, full: Source, signed: boolean}} LiveBar
 * @typedef {{kind: "dot", plot: string, x: Source, y: Source}} LiveDot
 * @typedef {{box: Box, x: [number, number], y: [number, number]}} Plot
 *
 * @typedef {object} FigureData
 * @property {string} name
 * @property {number | null} step
 * @property {string[]} stages Those whose working it shows.
 * @property {Record<string, Plot>} plots
 * @property {Array<LiveText | LiveBar | LiveDot>} live Indexed by the elements' `data-live`.
 *
 * @typedef {object} StageData Its cells are indexed along the rows. A page that cannot be edited has only some.
 * @property {string[]} axes
 * @property {[rows: number, columns: number]} shape
 * @property {boolean} given A weight or the learning rate.
 * @property {Record<number, number>} [values]
 * @property {Record<number, string>} [formulas] The workbook's, without their "=".
 * @property {Record<number, string>} [readings] Shown in place of the formulas, which they equal.
 *
 * @typedef {object} Area Where a stage stands on its sheet. `skipped` of its columns stand elsewhere, to the left.
 * @property {string} stage
 * @property {number} top
 * @property {number} left
 * @property {number} bottom
 * @property {number} right
 * @property {number} skipped
 * @property {boolean} turned
 *
 * @typedef {Record<string, string[]>} Labels By axis.
 * @typedef {{number: number, sheet: string, labels: Labels, stages: Record<string, StageData>, areas: Area[]}} StepData
 * @typedef {{caption: string, dots: Point[], loss: Point | null}} Moment
 *
 * @typedef {object} Lesson
 * @property {FigureData[]} figures
 * @property {Format[]} formats
 * @property {Moment[]} playback
 * @property {StepData[]} steps In order, and so are each one's stages.
 * @property {Labels} labels Those that all steps share.
 * @property {string} refusal Why the page cannot be edited, or nothing.
 * @property {number} largest What is typed must be smaller than this.
 */

import { byId } from "./elements.js";

/** @type {Lesson} */
export const lesson = JSON.parse(byId("lesson", HTMLScriptElement).text);
