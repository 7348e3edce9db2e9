// The figures on the page, and their redrawing from the cells.

/**
 * @import { Cell } from "./cells.js"
 * @import { Box, FigureData, LiveBar, LiveDot, LiveText, Phrase, Quoted, Source } from "./lesson.js"
 */
import { formulaOf, soleCell, typedOver } from "./cells.js";
import { setAttributes, shape } from "./elements.js";
import { evaluate } from "./evaluate.js";
import { lesson } from "./lesson.js";
import { written } from "./numbers.js";

const WHOLE_SLIDE = "0 0 960 540";
const CROP_MARGIN = 4;
const ROUNDING = 1e-9;
const ruler = document.createElement("canvas").getContext("2d");

/** @param {Source} source */
export const valueOf = (source) => evaluate(formulaOf(source));

/**
 * @param {Phrase} phrase
 * @returns {string}
 */
function wording(phrase) {
  const parts = phrase.map((part) => {
    if (typeof part === "string") return part;
    if ("source" in part) return written(valueOf(part.source), lesson.formats[part.format]);
    return wording(valueOf(part.left) < valueOf(part.right) ? part.ifLess : part.otherwise);
  });
  return parts.join("");
}

/** A text of the drawing that shows numbers or a result, with a box behind it to light up or to cover it. */
export class Spot {
  /**
   * @param {SVGTextElement} text
   * @param {Phrase} phrase
   * @param {Box} box
   */
  constructor(text, phrase, box) {
    const [x, y, width, height] = box;
    const isProse = text.closest(".said") !== null;
    this.text = text;
    this.storedText = text.textContent;
    this.box = box;
    this.isResult = text.classList.contains("result");
    /** @type {Quoted[]} */
    this.numbers = isProse ? [] : phrase.filter((part) => typeof part !== "string" && "source" in part);
    this.cells = this.numbers.flatMap(({ source }) => soleCell(formulaOf(source)) ?? []);
    this.canBePinned =
      this.numbers.length === 1 && typeof this.numbers[0].source !== "number" && lesson.steps.length > 0;
    this.element = shape("g", this.canBePinned ? { class: "spot", role: "button", tabindex: -1 } : { class: "spot" });
    // A screen reader has no rows and columns to go by.
    if (this.cell) this.element.setAttribute("aria-description", this.cell.name);
    text.replaceWith(this.element);
    this.element.append(shape("rect", { x, y, width, height, rx: 2 }), text);
    if (this.isResult && !text.classList.contains("part-sentence")) {
      const place = {
        x: x + width / 2,
        y: text.getAttribute("y") ?? y,
        "font-size": text.getAttribute("font-size") ?? 14,
      };
      const question = shape("text", { class: "question", ...place });
      question.textContent = isProse ? "Click to show the result" : "?";
      this.element.classList.add("answer");
      this.element.append(question);
    }
  }

  /** @returns {Cell | undefined} */
  get cell() {
    return this.canBePinned ? this.cells[0] : undefined;
  }
}

export class Figure {
  /** @type {Spot[] | undefined} */
  #spots;
  isStale = false;

  /**
   * @param {HTMLElement} section
   * @param {number} index
   */
  constructor(section, index) {
    this.section = section;
    this.index = index;
    /** @type {FigureData} */
    this.data = lesson.figures[index];
  }

  /** In a long lesson it waits in a noscript element, which costs the browser nothing until now. */
  get svg() {
    const waiting = this.section.querySelector("noscript");
    waiting?.replaceWith(new Range().createContextualFragment(waiting.textContent ?? ""));
    return /** @type {SVGSVGElement} */ (this.section.querySelector("svg"));
  }

  get title() {
    return this.section.querySelector("h2")?.textContent ?? "";
  }

  *#liveItems() {
    for (const element of this.section.querySelectorAll("[data-live]")) {
      yield { element, item: this.data.live[Number(element.getAttribute("data-live"))] };
    }
  }

  /** Made when first needed, so that a page of many steps opens at once. */
  get spots() {
    if (!this.#spots) {
      const { svg } = this;
      this.#spots = [];
      for (const { element, item } of this.#liveItems()) {
        if (element instanceof SVGTextElement && item.kind === "text" && item.box) {
          this.#spots.push(new Spot(element, item.phrase, item.box));
        }
      }
      const note = shape("text", { class: "edit-note", x: 924, y: 13 });
      note.textContent = this.data.step
        ? "Underlined numbers were typed over, and bold ones have followed"
        : "The stored run, without what was typed over";
      svg.append(note);
    }
    return this.#spots;
  }

  /** @param {Cell} cell */
  spotOf(cell) {
    return this.spots.find((spot) => spot.cell === cell);
  }

  /** Brings it up to date. */
  refresh() {
    const { spots } = this;
    if (!this.isStale) return;
    for (const { element, item } of this.#liveItems()) {
      if (item.kind === "text") redrawText(element, item);
      else if (item.kind === "bar") redrawBar(element, item);
      else this.#redrawDot(element, item);
    }
    this.#countLostDots();
    for (const { element, cell, numbers, text, storedText } of spots) {
      element.classList.toggle("typed", Boolean(cell && typedOver.has(cell)));
      element.classList.toggle("changed", numbers.length > 0 && text.textContent !== storedText);
    }
    this.isStale = false;
  }

  /**
   * @param {Element} element
   * @param {LiveDot} dot
   */
  #redrawDot(element, dot) {
    const plot = this.data.plots[dot.plot];
    const [left, top, width, height] = plot.box;
    /** @type {(source: Source, range: number[]) => number} */
    const share = (source, [low, high]) => (valueOf(source) - low) / (high - low);
    const [across, up] = [share(dot.x, plot.x), share(dot.y, plot.y)];
    const isOnScale = [across, up].every((part) => Math.abs(part - 0.5) < 0.5 + ROUNDING);
    element.classList.toggle("off-scale", !isOnScale);
    if (isOnScale) setAttributes(element, { cx: left + width * across, cy: top + height * (1 - up) });
  }

  /** Says above the plot how many dots an edit has sent off its scale. */
  #countLostDots() {
    this.svg.querySelector(".scale-note")?.remove();
    const lost = this.svg.querySelectorAll(".off-scale").length;
    if (!lost) return;
    const [left, top, width] = Object.values(this.data.plots)[0].box;
    const note = shape("text", { class: "scale-note result", x: left + width, y: top - 16 });
    note.textContent = `${lost} ${lost === 1 ? "dot is" : "dots are"} off the scale`;
    this.svg.append(note);
  }

  /** @param {boolean} isCropped Whether to show only what the style sheet has left of the drawing. */
  crop(isCropped) {
    this.svg.setAttribute("viewBox", WHOLE_SLIDE);
    this.section.classList.toggle("cropped", isCropped);
    if (!isCropped) return;
    const { x, y, width, height } = this.svg.getBBox();
    const box = [x - CROP_MARGIN, y - CROP_MARGIN, width + 2 * CROP_MARGIN, height + 2 * CROP_MARGIN];
    this.svg.setAttribute("viewBox", box.join(" "));
    this.svg.style.setProperty("--crop-width", String(box[2]));
  }
}

/**
 * A text that has grown too long for its box is made smaller.
 * @param {Element} element
 * @param {LiveText} item
 */
function redrawText(element, item) {
  const text = wording(item.phrase);
  if (text === element.textContent) return;
  element.textContent = text;
  if (!(element instanceof SVGTextElement) || !item.box || !ruler) return;
  const size = Number(element.getAttribute("font-size"));
  const font = element.getAttribute("font-family") ?? getComputedStyle(document.body).fontFamily;
  ruler.font = `${element.getAttribute("font-weight") ?? ""} ${size}px ${font}`;
  const scale = (item.box[2] - 0.4 * size) / ruler.measureText(text).width;
  element.style.fontSize = scale < 1 ? `${size * scale}px` : "";
}

/**
 * @param {Element} element
 * @param {LiveBar} bar
 */
function redrawBar(element, bar) {
  const [left, , length] = bar.box;
  const full = valueOf(bar.full);
  const share = full ? Math.max(-1, Math.min(1, valueOf(bar.amount) / full)) : 0;
  if (bar.signed)
    setAttributes(element, {
      x: left + (length / 2) * (1 + Math.min(share, 0)),
      width: (length / 2) * Math.abs(share),
    });
  else setAttributes(element, { x: left, width: length * Math.max(share, 0) });
}

export const figures = [...document.querySelectorAll("section")].map((section, index) => new Figure(section, index));

/**
 * The figure that works a cell out, or else the nearest that shows it.
 * @param {Cell} cell
 * @param {Figure} from
 */
export function homeOf(cell, from) {
  const ofStep = figures.filter(({ data }) => data.step === cell.sheet.data.number);
  const own = cell.data.given ? undefined : ofStep.find(({ data }) => data.stages.includes(cell.stage));
  const candidates = [...(own ? [own] : []), ...ofStep.filter((figure) => figure === from), ...ofStep];
  return candidates.find((figure) => figure.spotOf(cell)) ?? own ?? (ofStep.includes(from) ? from : ofStep[0]);
}
