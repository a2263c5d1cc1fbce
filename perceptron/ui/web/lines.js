// The geometry of a straight boundary. A line is [w1, w2, b], in the features' own units.

export const sumAt = ([w1, w2, b], [x, y]) => x * w1 + y * w2 + b;

/** A learner's weights apply to scaled inputs. */
export function inOwnUnits([w1, w2, b], { offset, spread }) {
  const slopes = [w1 / spread[0], w2 / spread[1]];
  return [...slopes, b - slopes[0] * offset[0] - slopes[1] * offset[1]];
}

export function asWeights(line, { offset, spread }) {
  return [line[0] * spread[0], line[1] * spread[1], sumAt(line, offset)];
}

/** The part of the view on the line's +1 side, and the line's two ends, with +1 on their left. */
export function cutView(line, { low, high }) {
  const corners = [low, [high[0], low[1]], high, [low[0], high[1]]];
  const inside = [];
  const ends = [];
  corners.forEach((from, i) => {
    const to = corners[(i + 1) % 4];
    const [a, b] = [sumAt(line, from), sumAt(line, to)];
    if (a >= 0) inside.push(from);
    if (a >= 0 !== b >= 0) {
      inside.push(from.map((value, axis) => value + ((to[axis] - value) * a) / (a - b)));
      ends[a >= 0 ? 0 : 1] = inside.at(-1);
    }
  });
  return { inside, ends };
}

export const between = (from, to, share) => from.map((value, axis) => value + (to[axis] - value) * share);

/** The line from one point to another, with +1 on its left and slopes of the given length. */
export function lineThrough(from, to, length) {
  const slopes = [from[1] - to[1], to[0] - from[0]];
  const [w1, w2] = slopes.map((each) => (each * length) / Math.hypot(...slopes));
  return [w1, w2, -w1 * from[0] - w2 * from[1]];
}
