// Strokes are lists of [x, y] on a 300 by 300 square, y downward.
const SIDE = 300;

export default function ({ data, parentElement: root, setStateValue }) {
  const canvas = root.querySelector("canvas");
  const pen = canvas.getContext("2d");
  // This runs again after every answer, when the next stroke may already be under way.
  const state = (canvas.state ??= { strokes: data.strokes, pointer: null });

  function paint() {
    pen.reset();
    pen.scale(canvas.width / SIDE, canvas.height / SIDE);
    Object.assign(pen, { lineWidth: 9, lineCap: "round", lineJoin: "round" });
    pen.strokeStyle = getComputedStyle(canvas).color;
    for (const stroke of state.strokes) {
      pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]);
      for (const [x, y] of stroke) pen.lineTo(x, y);
    }
    pen.stroke();
  }

  function extend(event) {
    const box = canvas.getBoundingClientRect();
    const onSquare = (offset) => Math.round((offset * SIDE) / box.width);
    state.strokes.at(-1).push([onSquare(event.clientX - box.left), onSquare(event.clientY - box.top)]);
    paint();
  }

  function send(strokes) {
    Object.assign(state, { strokes, pointer: null });
    paint();
    setStateValue("value", strokes);
  }

  canvas.onpointerdown = (event) => {
    if (state.pointer !== null || event.button) return;
    state.pointer = event.pointerId;
    canvas.setPointerCapture(event.pointerId);
    state.strokes = [...state.strokes, []];
    extend(event);
  };
  canvas.onpointermove = (event) => {
    if (event.pointerId === state.pointer) extend(event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.pointerId === state.pointer) send(state.strokes);
  };
  root.querySelector("#undo").onclick = () => send(state.strokes.slice(0, -1));
  root.querySelector("#clear").onclick = () => send([]);
  paint();
}
