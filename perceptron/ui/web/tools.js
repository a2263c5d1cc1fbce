// The tools that change the points and the line.
import { MARKS } from "./plane.js";
import { cellsAt, nextLine } from "./points.js";
import { ownWeights, sceneOf } from "./scene.js";
import { listen } from "./touching.js";

const undone = { table: "", edits: [] }; // It outlasts the player, which a new setting replaces.

/** `send` tells the server of new edits or starting weights. */
export function offerTools(find, data, state, render, send) {
  const { plane } = data;
  if (undone.table !== plane.table) Object.assign(undone, { table: plane.table, edits: [] });
  const change = (line, cells) => {
    state.edits = { ...state.edits, [line]: cells && { ...state.edits[line], ...cells } };
    state.playing = false;
    render();
  };
  const sendEdits = () => {
    state.sent = state.edits;
    send("end");
  };

  const acts = {
    render,
    scene: () => sceneOf(data, state),
    add(at) {
      const line = nextLine(state.edits);
      change(line, { ...cellsAt(plane, at), [plane.label]: plane.classes[state.tool] });
      return { line };
    },
    move: (point, at) => change(point.line, cellsAt(plane, at)),
    remove: (point) => change(point.line, null),
    setLine(line, handles) {
      Object.assign(state, { line, handles, playing: false });
      render();
    },
    done() {
      state.handles = null;
      if (state.edits !== state.sent) {
        undone.edits.push(state.sent);
        sendEdits();
      }
      render();
    },
    undo() {
      if (!undone.edits.length) return;
      state.edits = undone.edits.pop();
      sendEdits();
      render();
    },
  };
  listen(find("#picture"), plane, state, acts);

  if (state.tool !== "erase" && !(state.tool < plane.classes.length)) state.tool = 0;
  const tools = plane.classes.slice(0, 8).map((name, i) => [i, `${MARKS[i % 4]} ${name}`]);
  const buttons = [...tools, ["erase", "Erase"]].map(([tool, textContent]) => {
    const button = Object.assign(document.createElement("button"), { textContent, disabled: !plane.editable });
    if (tool === "erase") button.hidden = !plane.editable;
    else button.style.color = data.colours[tool];
    button.setAttribute("aria-pressed", plane.editable && state.tool === tool);
    button.onclick = () => {
      state.tool = tool;
      for (const each of buttons) each.setAttribute("aria-pressed", each === button);
    };
    return button;
  });
  const signature = JSON.stringify([tools, plane.editable]);
  if (find("#kinds").signature !== signature) Object.assign(find("#kinds"), { signature }).replaceChildren(...buttons);
  find("#tap").hidden = find("#undo").hidden = !plane.editable;
  find("#undo").onclick = acts.undo;
  find("#flip").onclick = () => acts.setLine(state.line.map((w) => -w));
  find("#from-here").hidden = !data.address;
  find("#from-here").onclick = () => {
    state.start = ownWeights(data, state);
    state.playOnArrival = true;
    send(0);
  };
}
