// The perceptron itself: inputs, weights as thickness and colour, the sum and the threshold.
import { shape } from "./svg.js";

const short = (value) => String(+value.toPrecision(3)).replace("-", "−");

/** `x`, `sum` and `output` may be missing, where there is no row to show. */
export function drawNeuron(svg, { names, x, weights, sum, output, classes, colours }) {
  const width = svg.clientWidth || 420;
  const roomy = names.length <= 4;
  const gap = roomy ? 40 : 19;
  const height = gap * (names.length + 1) + (roomy ? 30 : 22);
  const letters = Math.min(Math.max(4, ...names.map((name) => name.length)), Math.floor(width / 30));
  const [inputX, sumX, stepX, outX] = [56 + 6.8 * letters, 0.6 * width, 0.77 * width, width - 24];
  const middle = height / 2 + (roomy ? 5 : 9);
  const largest = Math.max(...weights.map(Math.abs)) || 1;
  const text = (at, y, words, more = {}) => shape("text", { x: at, y, "text-anchor": "middle", ...more }, words);
  const outline = { fill: "var(--st-background-color)", stroke: "currentColor", "stroke-width": 2 };

  const wires = [...names, "bias"].flatMap((name, i) => {
    const [y, w, value] = [gap * i + gap / 2 + 20, weights[i], i < names.length ? x?.[i] : 1];
    const bend = (inputX + sumX) / 2;
    const wire = { d: `M${inputX} ${y}C${bend} ${y} ${bend} ${middle} ${sumX} ${middle}`, fill: "none", stroke: colours[+(w < 0)] };
    const thickness = 0.7 + ((roomy ? 9 : 7) * Math.abs(w)) / largest;
    const path = shape("path", { ...wire, class: "weight", "stroke-width": thickness, opacity: 0.75 });
    path.append(shape("title", {}, `The weight of ${name} is ${short(w)}`));
    return [
      path,
      ...(value && x ? [shape("path", { ...wire, class: "flow", pathLength: 100, stroke: "currentColor", "stroke-width": 2 + thickness / 2 })] : []),
      text(0, y + 4, name.length > letters ? `${name.slice(0, letters - 1)}…` : name, { "text-anchor": "start", class: "axis" }),
      text(inputX - 6, y + 4, value === undefined ? "" : short(value), { "text-anchor": "end" }),
      ...(roomy ? [text(inputX + 2, y > middle + 9 ? y + 19 : y - 9, `× ${short(w)}`, { "text-anchor": "start", class: "w" })] : []),
    ];
  });
  const answer = output ? classes[+(output < 0)] : "";
  const late = { class: "late" };
  svg.setAttribute("height", height);
  svg.setAttribute("aria-label", `A perceptron with ${names.length} inputs${output ? `. Its sum is ${short(sum)}, so it answers ${answer}` : ""}`);
  svg.replaceChildren(
    ...[[inputX - 40, "inputs"], [(inputX + sumX) / 2, "weights"]].map(([at, words]) => text(at, 11, words, { class: "axis" })),
    ...wires,
    shape("path", { d: `M${sumX} ${middle}H${outX}`, stroke: "currentColor", "stroke-width": 2 }),
    shape("circle", { cx: sumX, cy: middle, r: 22, ...outline }),
    text(sumX, middle + 8, "Σ", { "font-size": 22 }),
    text(sumX, middle + 42, sum === undefined ? "sum" : short(sum), { ...late, "font-weight": 600 }),
    shape("rect", { x: stepX - 18, y: middle - 18, width: 36, height: 36, rx: 7, ...outline }),
    shape("path", { d: `M${stepX - 11} ${middle + 8}h11v-16h11`, fill: "none", stroke: "currentColor", "stroke-width": 2 }),
    text(stepX, middle - 27, "above 0?", { class: "axis" }),
    shape("circle", { cx: outX, cy: middle, r: 21, ...outline, ...late, ...(output && { fill: colours[+(output < 0)], stroke: "none" }) }),
    text(outX, middle + 6, output > 0 ? "+1" : output ? "−1" : "±1", { class: output ? "late on-colour" : "", "font-size": 17, "font-weight": 700 }),
    text(width, middle + 42, answer.slice(0, 12), { ...late, "font-weight": 700, ...(answer.length > 5 ? { "text-anchor": "end" } : { x: outX }) }),
  );
}
