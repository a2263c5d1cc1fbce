// Beside a boundary that is played epoch by epoch: its figures, and its place on the curve.
import { shape } from "./svg.js";

export function writeEpoch(find, data, position) {
  const frame = data.frames[position];
  find("#where").textContent = frame.title;
  find("#point").textContent = frame.words;
  const svg = find("#neuron");
  const [width, height] = [svg.clientWidth || 400, 150];
  const places = data.frames.map((each, i) => [44 + ((width - 54) * i) / Math.max(data.total, 1), 24 + (height - 44) * (1 - each.accuracy)]);
  const label = (y, words) => shape("text", { x: 0, y, class: "axis" }, words);
  svg.setAttribute("height", height);
  svg.setAttribute("aria-label", "Training accuracy at each position of the slider");
  svg.replaceChildren(
    label(11, "Training accuracy"),
    ...[[24, "100%"], [height - 20, "0%"]].flatMap(([y, words]) => [
      label(y + 4, words),
      shape("path", { d: `M44 ${y}H${width}`, stroke: "#80849555" }),
    ]),
    shape("polyline", { points: places.join(" "), fill: "none", stroke: "var(--st-primary-color)", "stroke-width": 2.5 }),
    shape("circle", { cx: places[position][0], cy: places[position][1], r: 6, fill: "var(--st-primary-color)" }),
  );
}
