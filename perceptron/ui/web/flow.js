// The front door's perceptron, with one real row after another flowing through it.
import { drawNeuron } from "./neuron.js";

const SECONDS_A_ROW = 4;
const flowing = { place: 0, paused: matchMedia("(prefers-reduced-motion: reduce)").matches };

export default function ({ data, parentElement: root }) {
  const [svg, words, next, pause] = ["svg", "#words", "#next", "#pause"].map((each) => root.querySelector(each));
  function render() {
    const row = data.rows[flowing.place % data.rows.length];
    drawNeuron(svg, { ...data, ...row });
    words.textContent = row.words;
    pause.textContent = flowing.paused ? "Play" : "Pause";
  }
  const turn = () => {
    flowing.place++;
    render();
  };
  next.onclick = turn;
  pause.onclick = () => {
    flowing.paused = !flowing.paused;
    render();
  };
  svg.stop?.();
  const timer = setInterval(() => flowing.paused || turn(), 1000 * SECONDS_A_ROW);
  const resizing = new ResizeObserver(render);
  resizing.observe(svg);
  svg.stop = () => {
    clearInterval(timer);
    resizing.disconnect();
  };
  return () => svg.stop();
}
