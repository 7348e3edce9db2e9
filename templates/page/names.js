// Keeps the names on a moving map clear of each other. A name stays by its dot as it is for as long as it can.

/**
 * @import { Box, Point } from "./lesson.js"
 * @typedef {{size: Point, home: Point, offset: Point}} Name Offsets lead from its dot to its middle; `home` is the figure's.
 */

const DOT_ROOM = 6;
const RINGS = [0, 14, 30, 50, 75]; // how far a name may stand off
const DIRECTIONS = [0, 4, 2, 6, 1, 3, 5, 7].map((eighth) => (eighth * Math.PI) / 4);

/**
 * @param {Point} centre
 * @param {Point} size
 * @returns {Box}
 */
function boxAround([x, y], [width, height]) {
  return [x - width / 2, y - height / 2, width, height];
}

/**
 * @param {Box} one
 * @param {Box} other
 */
function sharedArea(one, other) {
  const [across, down] = [0, 1].map(
    (axis) => Math.min(one[axis] + one[axis + 2], other[axis] + other[axis + 2]) - Math.max(one[axis], other[axis]),
  );
  return Math.max(0, across) * Math.max(0, down);
}

/**
 * The point of a name's box that is nearest to its dot, as an offset from the dot.
 * @param {Point} offset
 * @param {Point} size
 * @returns {Point}
 */
export function nearestEdge(offset, size) {
  const [x, y] = [0, 1].map((axis) => Math.sign(offset[axis]) * Math.max(0, Math.abs(offset[axis]) - size[axis] / 2));
  return [x, y];
}

/**
 * In order of preference.
 * @param {Name} name
 */
function candidates({ size, home, offset }) {
  const rings = RINGS.map((ring) =>
    DIRECTIONS.map((angle) => {
      const [x, y] = [Math.cos(angle), Math.sin(angle)].map(
        (share, axis) => Math.round(share) * (size[axis] / 2 + DOT_ROOM) + share * ring,
      );
      return /** @type {Point} */ ([x, y]);
    }),
  );
  const kept = [offset, home];
  const near = kept.filter((place) => Math.hypot(...nearestEdge(place, size)) < 2 * DOT_ROOM);
  return [...near, ...rings[0], ...kept, ...rings.slice(1).flat()];
}

/**
 * Gives each name the first offset at which it covers nothing, or else the one at which it covers least.
 * @param {Array<Name | undefined>} names One for each dot, unless the figure had no room for it.
 * @param {Point[]} dots
 * @param {Box} frame
 */
export function placeNames(names, dots, frame) {
  const taken = dots.map((dot) => boxAround(dot, [1.5 * DOT_ROOM, 1.5 * DOT_ROOM]));
  names.forEach((name, word) => {
    if (!name) return;
    const options = candidates(name).map((offset) => {
      const box = boxAround([dots[word][0] + offset[0], dots[word][1] + offset[1]], name.size);
      const outside = box[2] * box[3] - sharedArea(box, frame);
      return { offset, box, covered: Math.round(taken.reduce((sum, other) => sum + sharedArea(box, other), outside)) };
    });
    const best = options.reduce((least, option) => (option.covered < least.covered ? option : least));
    name.offset = best.offset;
    taken.push(best.box);
  });
}
