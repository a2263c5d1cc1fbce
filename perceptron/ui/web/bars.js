// The weights as bars, where there is no plane to draw.
import { number } from "./numbers.js";
import { shape } from "./svg.js";

const MOST_BARS = 40;

export function drawBars(svg, data, step) {
  const width = svg.clientWidth || 480;
  const weights = step ? step.after : data.weights[0];
  const names = [...data.inputs.map((name, i) => `w${i + 1} ${name}`), "b"].slice(0, MOST_BARS);
  const [left, right] = [125, width - 80];
  const soFar = data.weights.slice(0, step ? step.updates + 2 : 1);
  const largest = soFar.reduce((most, w) => Math.max(most, ...w.map(Math.abs)), 0) || 1;
  const at = (value) => left + ((right - left) * (1 + value / largest)) / 2;
  const parts = names.flatMap((name, i) => {
    const [y, w] = [6 + 24 * i, weights[i]];
    return [
      shape("text", { x: 0, y: y + 13 }, name.length > 18 ? `${name.slice(0, 17)}…` : name),
      shape("rect", { x: Math.min(at(0), at(w)), y, width: Math.abs(at(w) - at(0)), height: 17, fill: data.colours[+(w < 0)] }),
      shape("path", { d: `M${at(step ? step.before[i] : w)} ${y - 2}v21`, stroke: "currentColor", "stroke-width": step?.error ? 2 : 0 }),
      shape("text", { x: width, y: y + 13, "text-anchor": "end" }, number(w)),
    ];
  });
  svg.setAttribute("height", 24 * names.length + 10);
  svg.replaceChildren(shape("path", { d: `M${at(0)} 0V${24 * names.length + 6}`, stroke: "#808495" }), ...parts);
  const some = names.length < weights.length ? `The first ${MOST_BARS} weights` : "The weights";
  return `${some} after this step. Right of 0 speaks for ${data.classes[0]}. A tick marks where each was before.`;
}
