// What the player shows at a position: the plane or the bars, the neuron, and the words beside them.
import { stepAt, writeStep } from "./arithmetic.js";
import { drawBars } from "./bars.js";
import { writeEpoch } from "./epochs.js";
import { asWeights, inOwnUnits, sumAt } from "./lines.js";
import { drawNeuron } from "./neuron.js";
import { count, number } from "./numbers.js";
import { drawPlane } from "./plane.js";
import { editedPoints } from "./points.js";
import { handlesOf } from "./touching.js";

/** The visitor's own line as weights, rounded as they will stand in the link. */
export const ownWeights = (data, state) => asWeights(state.line, data.plane).map((w) => +w.toPrecision(4));

const coloursOf = ({ classes, colours }) => ({ classes, colours });

export function sceneOf(data, state) {
  const { plane } = data;
  const shared = { points: editedPoints(plane, state.edits), cursor: state.cursor };
  if (data.frames) {
    const frame = data.frames[state.position];
    const faintLines = frame.hidden.map((unit) => inOwnUnits(unit, plane));
    return { ...shared, frame, faintLines, handles: [], isWrong: (point) => frame.wrong.includes(point.line) };
  }
  const step = state.line ? null : stepAt(data, state.position);
  const atTheEnd = state.position === data.total && !state.line;
  const latest = data.weights[data.updatesBefore[state.position - data.first]];
  const weights = state.line ? ownWeights(data, state) : (atTheEnd && data.kept) || latest;
  const line = state.line ?? inOwnUnits(weights, plane);
  const seen = (at) => at.map((value, axis) => (value - plane.offset[axis]) / plane.spread[axis]);
  const outputAt = (at) => Math.sign(sumAt(weights, seen(at))) || (data.zeroIsPositive ? 1 : -1);
  const faint = atTheEnd && data.kept ? latest : step?.error && step.before;
  return {
    ...shared,
    line,
    handles: state.playing ? [] : (state.handles ?? handlesOf(line, plane)),
    faintLines: faint ? [inOwnUnits(faint, plane)] : [],
    isWrong: (point) => outputAt(point.at) !== 1 - 2 * point.label,
    current: step && !atTheEnd && { at: step.x.map((value, axis) => value * plane.spread[axis] + plane.offset[axis]), wrong: step.wrong },
  };
}

function writeOwnLine(find, data, state) {
  const weights = ownWeights(data, state);
  find("#where").textContent = "Your line";
  find("#point").textContent = ["w1", "w2", "b"].map((name, i) => `${name} = ${number(weights[i])}`).join(", ");
  drawNeuron(find("#neuron"), { ...coloursOf(data), names: data.inputs, weights });
}

function keyOf(data, state, scene) {
  const training = scene.points.filter((point) => !point.tests);
  const dashed = data.frames ? "each hidden unit's own line" : state.position === data.total && data.kept ? "the last weights; solid: those that were kept" : "the line before this step";
  return [
    `Hollow: wrong (${count(training.filter(scene.isWrong).length)} of ${count(training.length)}).`,
    training.length < scene.points.length ? "Faint: test rows." : "",
    scene.faintLines.length ? `Dashed: ${dashed}.` : "",
    scene.handles.length ? "Arrow: the +1 side. Drag the line or its rings." : "",
  ].join(" ");
}

export function show(find, data, state) {
  const step = data.frames || state.line ? null : stepAt(data, state.position);
  find("#working").hidden = Boolean(data.frames || state.line);
  find("#own").hidden = !state.line;
  find("#ending").textContent = state.position === data.total && !state.line ? data.ending : "";
  if (data.frames) writeEpoch(find, data, state.position);
  else if (state.line) writeOwnLine(find, data, state);
  else writeStep(find, data, step);
  if (!data.plane) {
    find("#key").textContent = drawBars(find("#picture"), data, step);
    return;
  }
  if (!data.frames && !state.line) {
    drawNeuron(find("#neuron"), { ...coloursOf(data), ...step, names: data.inputs, weights: step?.before ?? data.weights[0], sum: step ? +step.sum.toFixed(12) : undefined });
  }
  const scene = sceneOf(data, state);
  drawPlane(find("#picture"), data, scene);
  find("#key").textContent = keyOf(data, state, scene);
}
