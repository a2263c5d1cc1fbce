// Draws the points over a model's regions. `scene` says what to show; see `scene` in player.js.
import { between, cutView } from "./lines.js";
import { number } from "./numbers.js";
import { shape, WRONG } from "./svg.js";

const PATH_SIDE = 1000; // Curved regions come as paths on a square of this side.
export const MARKS = ["●", "■", "▲", "◆"];

/** Between the features' units and pixels. */
export function viewOf(svg, { low, high }) {
  const [width, height] = [svg.clientWidth || 480, svg.clientHeight || 400];
  const [left, right, top, bottom] = [46, width - 6, 6, height - 38];
  const perUnit = [(right - left) / (high[0] - low[0]), (top - bottom) / (high[1] - low[1])];
  const within = (value, axis) => Math.min(Math.max(value, low[axis]), high[axis]);
  return {
    left, right, top, bottom, perUnit,
    pixel: ([x, y]) => [left + (x - low[0]) * perUnit[0], bottom + (y - low[1]) * perUnit[1]],
    point: ([x, y]) => [low[0] + (x - left) / perUnit[0], low[1] + (y - bottom) / perUnit[1]].map(within),
  };
}

function ticks(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

function drawAxes({ low, high, names }, { left, right, top, bottom, pixel }) {
  const text = (attributes, words) => shape("text", { class: "axis", "text-anchor": "middle", ...attributes }, words);
  return [
    ...ticks(low[0], high[0]).map((at) => text({ x: pixel([at, 0])[0], y: bottom + 16 }, number(at))),
    ...ticks(low[1], high[1]).map((at) => text({ x: left - 4, y: pixel([0, at])[1] + 4, "text-anchor": "end" }, number(at))),
    text({ x: (left + right) / 2, y: bottom + 33 }, names[0]),
    text({ transform: `translate(10 ${(top + bottom) / 2}) rotate(-90)` }, names[1]),
  ];
}

function drawLine(line, plane, view, style) {
  const points = cutView(line, plane).ends.map(view.pixel).join(" ");
  return shape("polyline", { points, stroke: "currentColor", ...style });
}

function drawStraight(scene, data, view) {
  const { line } = scene;
  const { ends } = cutView(line, data.plane);
  const sides = [line, line.map((w) => -w)].map((each, i) => {
    const flat = !line[0] && !line[1] && !line[2];
    const inside = flat && data.zeroIsPositive === (i === 1) ? [] : cutView(each, data.plane).inside;
    return shape("polygon", { points: inside.map(view.pixel).join(" "), fill: data.colours[i], opacity: 0.16 });
  });
  const parts = [...sides, drawLine(line, data.plane, view, { id: "after", "stroke-width": 3 })];
  if (!ends.length) {
    const words = line[0] || line[1] ? "The line has left this view" : "With w at 0 there is no line yet";
    return [...parts, shape("text", { x: view.left + 10, y: view.top + 22 }, words)];
  }
  const [x, y] = view.pixel(between(...ends, 0.5));
  const angle = (Math.atan2(line[1] * view.perUnit[0] * -1, line[0] * -view.perUnit[1]) * 180) / Math.PI;
  const arrow = { d: "M0 0H42M34 -6L43 0L34 6", stroke: "currentColor", "stroke-width": 2.5, fill: "none" };
  return [...parts, shape("path", { ...arrow, transform: `translate(${x} ${y}) rotate(${angle})` })];
}

function drawCurved({ regions, borders }, data, { left, right, top, bottom }) {
  const transform = `translate(${left} ${bottom}) scale(${(right - left) / PATH_SIDE} ${(top - bottom) / PATH_SIDE})`;
  const colour = (label) => data.colours[label % data.colours.length];
  return [
    ...regions.map(([label, d]) => shape("path", { d, transform, fill: colour(label), "fill-rule": "evenodd", opacity: 0.18 })),
    shape("path", { id: "after", d: borders, transform, fill: "none", stroke: "currentColor", "stroke-width": 2.5, "vector-effect": "non-scaling-stroke" }),
  ];
}

/** One path for each kind of mark keeps thousands of points smooth. */
function drawPoints(scene, data, view) {
  const r = scene.points.length > 300 ? 3.5 : Math.min(9, Math.max(5, (view.right - view.left) / 110));
  const outlines = [
    (x, y) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
    (x, y) => `M${x - 0.9 * r} ${y - 0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
    (x, y) => `M${x} ${y - 1.2 * r}l${1.15 * r} ${2.1 * r}h${-2.3 * r}z`,
    (x, y) => `M${x} ${y - 1.2 * r}l${1.2 * r} ${1.2 * r}l${-1.2 * r} ${1.2 * r}l${-1.2 * r} ${-1.2 * r}z`,
  ];
  const paths = new Map();
  for (const point of scene.points) {
    const kind = [point.label, +scene.isWrong(point), +point.tests].join();
    paths.set(kind, (paths.get(kind) ?? "") + outlines[point.label % 4](...view.pixel(point.at)));
  }
  return [...paths].map(([kind, d]) => {
    const [label, wrong, tests] = kind.split(",").map(Number);
    const colour = data.colours[label % data.colours.length];
    return shape("path", { class: "points", d, fill: wrong ? "none" : colour, stroke: colour, "stroke-width": r / 3, opacity: tests ? 0.4 : 1 });
  });
}

export function drawPlane(svg, data, scene) {
  const { plane } = data;
  const view = viewOf(svg, plane);
  const ring = (at, attributes) => {
    const [cx, cy] = view.pixel(at);
    return shape("circle", { cx, cy, fill: "none", stroke: "currentColor", "stroke-width": 3, ...attributes });
  };
  const dashed = { "stroke-dasharray": "6 5", "stroke-width": 1.5, opacity: 0.6 };
  svg.replaceChildren(
    ...(scene.line ? drawStraight(scene, data, view) : drawCurved(scene.frame, data, view)),
    ...drawAxes(plane, view),
    ...scene.faintLines.map((line) => drawLine(line, plane, view, { class: "faint", ...dashed })),
    ...drawPoints(scene, data, view),
    ...(scene.current ? [ring(scene.current.at, { id: "current", r: 15, stroke: scene.current.wrong ? WRONG : "currentColor" })] : []),
    ...scene.handles.map((at) => ring(at, { class: "handle", r: 9 })),
    ...(scene.cursor ? [ring(scene.cursor, { id: "cursor", r: 13, "stroke-dasharray": "3 3" })] : []),
  );
}
