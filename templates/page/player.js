// Runs through the stored training: the words move on the map as the loss curve is uncovered.

/** @import { Point } from "./lesson.js" */
import { byId, setAttributes, shape } from "./elements.js";
import { figures } from "./figures.js";
import { lesson } from "./lesson.js";
import { current, onShow } from "./navigation.js";

const PLAYING_TIME = 9000; // milliseconds for the whole run
const moments = lesson.playback;
const lastMoment = moments.length - 1;
const training = figures.find(({ data }) => data.name === "training");
const playButton = byId("play", HTMLButtonElement);
const momentSlider = byId("moment", HTMLInputElement);
let animation = 0;
let position = lastMoment;
/** @type {(position: number) => void} */
let drawMoment = () => {};

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 * @returns {Point}
 */
function between(from, to, share) {
  return [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])];
}

/**
 * Adds what moves to the figure, and gives the function that draws a position between two moments.
 * @param {import("./figures.js").Figure} figure
 */
function prepareScene({ svg, section, data }) {
  const [left, top, width, height] = data.plots.map.box;
  const labels = [...svg.querySelectorAll("text[data-word]")];
  const words = [...svg.querySelectorAll("circle[data-word]")].map((dot) => {
    const label = labels.find((it) => it.getAttribute("data-word") === dot.getAttribute("data-word"));
    const path = shape("polyline", { class: "trail" });
    svg.querySelector(".paper")?.after(path);
    return { dot, path, label: label instanceof SVGTextElement ? label : undefined };
  });
  const curve = data.plots.loss.box;
  const veil = shape("rect", { class: "to-come", y: curve[1] - 5, height: curve[3] + 4 });
  const playhead = shape("circle", { class: "playhead", r: 6.5 });
  svg.append(veil, playhead);

  return (/** @type {number} */ at) => {
    const [before, after, share] = [moments[Math.floor(at)], moments[Math.ceil(at)], at % 1];
    section.classList.toggle("moving", at < lastMoment);
    words.forEach(({ dot, path, label }, word) => {
      const [x, y] = between(before.dots[word], after.dots[word], share);
      const past = moments.slice(0, Math.floor(at) + 1).map(({ dots }) => dots[word]);
      setAttributes(dot, { cx: x, cy: y });
      path.setAttribute("points", [...past, [x, y]].join(" "));
      if (!label) return;
      // A name keeps to its dot as it does at the end, but within the map.
      const [endX, endY] = moments[lastMoment].dots[word];
      const box = label.getBBox();
      const across = Math.max(left - box.x, Math.min(left + width - box.x - box.width, x - endX));
      const down = Math.max(top - box.y, Math.min(top + height - box.y - box.height, y - endY));
      label.setAttribute("transform", at < lastMoment ? `translate(${across} ${down})` : "");
    });
    const point = before.loss && after.loss && between(before.loss, after.loss, share);
    const reached = point ? point[0] : curve[0] + 1;
    setAttributes(playhead, point ? { cx: point[0], cy: point[1], visibility: "inherit" } : { visibility: "hidden" });
    setAttributes(veil, { x: reached, width: at < lastMoment ? curve[0] + curve[2] + 5 - reached : 0 });
  };
}

/** @param {number} at */
function moveTo(at) {
  position = at;
  drawMoment(at);
  const { caption } = moments[Math.round(at)];
  momentSlider.valueAsNumber = Math.round(at);
  momentSlider.ariaValueText = byId("moment-caption", HTMLElement).textContent = caption;
}

function pause() {
  cancelAnimationFrame(animation);
  animation = 0;
  playButton.textContent = "Play";
}

export function togglePlaying() {
  if (current !== training) return;
  if (animation) {
    pause();
    moveTo(Math.round(position));
    return;
  }
  const [from, started] = [position < lastMoment ? position : 0, performance.now()];
  const advance = () => {
    moveTo(Math.min(lastMoment, from + (lastMoment * (performance.now() - started)) / PLAYING_TIME));
    if (position < lastMoment) animation = requestAnimationFrame(advance);
    else pause();
  };
  playButton.textContent = "Pause";
  advance();
}

export function startPlayer() {
  if (!training) return;
  drawMoment = prepareScene(training);
  momentSlider.max = String(lastMoment);
  playButton.addEventListener("click", togglePlaying);
  momentSlider.addEventListener("input", () => {
    pause();
    moveTo(momentSlider.valueAsNumber);
  });
  onShow(() => {
    pause();
    byId("player", HTMLElement).hidden = current !== training;
    moveTo(lastMoment);
  });
}
