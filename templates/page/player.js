// Runs through the stored training: the words move on the map as the loss curve is uncovered.

/**
 * @import { Figure } from "./figures.js"
 * @import { Point } from "./lesson.js"
 * @import { Name } from "./names.js"
 */
import { byId, setAttributes, shape } from "./elements.js";
import { figures } from "./figures.js";
import { lesson } from "./lesson.js";
import { nearestEdge, placeNames } from "./names.js";
import { current, onShow } from "./navigation.js";

const PLAYING_TIME = 9000; // milliseconds for the whole run
const NAME_GAP = 6;
const moments = lesson.playback;
const lastMoment = moments.length - 1;
const training = figures.find(({ data }) => data.name === "training");
const playButton = byId("play", HTMLButtonElement);
const momentSlider = byId("moment", HTMLInputElement);
let animation = 0;
let position = lastMoment;
/** @type {Array<(position: number) => void> | undefined} */
let movingParts;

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
 * Gives the function that moves the words to a position between two moments. The figure must be on show.
 * @param {Figure} figure
 */
function movingMap({ svg, data }) {
  const ends = moments[lastMoment].dots;
  const texts = [...svg.querySelectorAll("text")];
  const words = [...svg.querySelectorAll("circle[data-word]")].map((dot, word) => {
    const label = texts.find(({ dataset }) => dataset.word === dot.getAttribute("data-word"));
    const [path, leader] = [shape("polyline", { class: "trail" }), shape("polyline", { class: "leader" })];
    svg.querySelector(".paper")?.after(path, leader);
    const { x = 0, y = 0, width = 0, height = 0 } = label?.getBBox() ?? {};
    /** @type {Point} */
    const home = [x + width / 2 - ends[word][0], y + height / 2 - ends[word][1]];
    /** @type {Name | undefined} */
    const name = label && { size: [width + NAME_GAP, height], home, offset: home };
    return { dot, path, leader, label, name };
  });

  return (/** @type {number} */ at) => {
    const [before, after] = [moments[Math.floor(at)], moments[Math.ceil(at)]];
    const dots = before.dots.map((dot, word) => between(dot, after.dots[word], at % 1));
    placeNames(
      words.map(({ name }) => name),
      dots,
      data.plots.map.box,
    );
    words.forEach(({ dot, path, leader, label, name }, word) => {
      const [x, y] = dots[word];
      const past = moments.slice(0, Math.floor(at) + 1).map((moment) => moment.dots[word]);
      setAttributes(dot, { cx: x, cy: y });
      path.setAttribute("points", [...past, [x, y]].join(" "));
      if (!label || !name) return;
      if (at === lastMoment) name.offset = name.home;
      const shift = [0, 1].map((axis) => dots[word][axis] + name.offset[axis] - ends[word][axis] - name.home[axis]);
      label.setAttribute("transform", `translate(${shift.join(" ")})`);
      const [across, down] = nearestEdge(name.offset, name.size);
      leader.setAttribute("points", `${x},${y} ${x + across},${y + down}`);
    });
  };
}

/**
 * Gives the function that shows the loss curve up to a position, and the rest faintly.
 * @param {Figure} figure
 */
function growingCurve({ svg, data }) {
  const [left, top, width, height] = data.plots.loss.box;
  const veil = shape("rect", { class: "to-come", y: top - 5, height: height + 4 });
  const playhead = shape("circle", { class: "playhead", r: 6.5 });
  svg.append(veil, playhead);

  return (/** @type {number} */ at) => {
    const [before, after] = [moments[Math.floor(at)].loss, moments[Math.ceil(at)].loss];
    const point = before && after && between(before, after, at % 1);
    const reached = point ? point[0] : left + 1;
    setAttributes(playhead, point ? { cx: point[0], cy: point[1], visibility: "inherit" } : { visibility: "hidden" });
    setAttributes(veil, { x: reached, width: at < lastMoment ? left + width + 5 - reached : 0 });
  };
}

/** @param {number} at */
function moveTo(at) {
  if (!training) return;
  position = at;
  movingParts ??= [movingMap(training), growingCurve(training)];
  for (const draw of movingParts) draw(at);
  training.section.classList.toggle("moving", at < lastMoment);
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
  momentSlider.max = String(lastMoment);
  playButton.addEventListener("click", togglePlaying);
  momentSlider.addEventListener("input", () => {
    pause();
    moveTo(momentSlider.valueAsNumber);
  });
  // Paper has no slider to say which moment it shows.
  addEventListener("beforeprint", () => {
    pause();
    if (movingParts) moveTo(lastMoment);
  });
  onShow(() => {
    pause();
    byId("player", HTMLElement).hidden = current !== training;
    if (current === training) moveTo(position);
  });
}
