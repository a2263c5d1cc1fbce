// Plays a run: a line step by step, or any other boundary epoch by epoch. Python does the training;
// the browser only draws and takes input. `position` counts steps done, or else frames.
import { cutView, inOwnUnits } from "./lines.js";
import { count, unpack } from "./numbers.js";
import { show } from "./scene.js";
import { offerTools } from "./tools.js";

const REPORT_DELAY = 200; // ms; a run of quick steps reaches the link as one
const preferences = { speed: "4", tool: 0 }; // They outlast the player, which Back replaces.

function unpacked(sent) {
  const data = { ...sent };
  if (data.frames) return Object.assign(data, { from: 0, to: data.total });
  for (const [name, array] of Object.entries(sent.arrays)) data[name] = unpack(array);
  const largest = data.inputs.map((_, i) => data.x.reduce((most, row) => Math.max(most, Math.abs(row[i])), 0));
  data.stepSizes = [...largest, 1].map((size) => data.eta * size);
  data.updatesBefore = [0];
  for (const error of data.errors) data.updatesBefore.push(data.updatesBefore.at(-1) + (error !== 0));
  return Object.assign(data, { from: data.first ? data.first + 1 : 0, to: data.first + data.errors.length });
}

/** Where the link names none: the first position at which there is a boundary to see. */
function openingPosition(data) {
  if (data.value.position === "end") return data.total;
  if (data.value.position !== null || !data.plane) return data.value.position ?? 0;
  const inView = (weights) => cutView(inOwnUnits(weights, data.plane), data.plane).ends.length;
  const found = data.frames ? data.frames.findIndex((frame) => frame.borders) : data.updatesBefore.findIndex((i) => inView(data.weights[i]));
  return Math.max(found, 0);
}

function drawTimeline(find, data) {
  const { from, to } = data;
  Object.assign(find("#scrub"), { min: from, max: to });
  find("#mistake").hidden = find("#ticks").toggleAttribute("hidden", Boolean(data.frames));
  for (const option of find("#speed").options) option.textContent = `${option.value} a second`;
  find("#paging").textContent = "";
  if (data.frames) return;
  const epochOf = (position) => count(Math.ceil(Math.max(position, 1) / data.epochRows));
  find("#mistake").textContent = data.mistakeDriven ? "Next mistake" : "Next update";
  find("#ticks").setAttribute("viewBox", `${from - data.first} 0 ${to - from} 1`);
  find("#ticks path").setAttribute("d", data.errors.map((error, i) => (error ? `M${i + 1} 0v1` : "")).join(""));
  if (to - data.first < data.total) {
    find("#paging").textContent = `The slider covers epochs ${epochOf(from)} to ${epochOf(to)} of ${epochOf(data.total)}; stepping past its end turns the page.`;
  }
}

export default function play({ data: sent, parentElement: root, setStateValue }) {
  const data = unpacked(sent);
  const find = (selector) => root.querySelector(selector);
  const player = find("#player");
  // This runs again after every server rerun; the position survives unless the run is another.
  player.stop?.();
  const { edits, start } = data.value;
  const state = (player.state ??= { edits, sent: edits, start, tool: preferences.tool });
  if (state.id !== data.id || state.playOnArrival) {
    const playing = Boolean(state.playOnArrival) && String(state.start) === String(start);
    Object.assign(state, { id: data.id, position: openingPosition(data), playing, seeking: false });
    if (playing) Object.assign(state, { line: null, playOnArrival: false });
  }
  if (data.frames || !data.plane) state.line = null;
  state.address = data.address;

  const onThisPage = () => data.from <= state.position && state.position <= data.to;
  const nextUpdate = () => data.errors.findIndex((error, i) => error && data.first + i >= state.position);
  const send = (position) => {
    clearTimeout(state.timer);
    setStateValue("value", { position, edits: state.sent, start: state.start });
  };

  function render() {
    if (!onThisPage()) return; // The server is sending that page.
    preferences.tool = state.tool;
    // The picture takes the height that the window has left.
    const above = find("#panes").getBoundingClientRect().top + (root.host?.closest("section")?.scrollTop ?? scrollY);
    player.style.setProperty("--room", `${Math.round(innerHeight - above)}px`);
    show(find, data, state);
    find("#scrub").value = state.position;
    find("#play").textContent = state.playing ? "Pause" : state.position === data.total && data.total ? "Replay" : "Play";
    find("#arithmetic").setAttribute("aria-live", state.playing ? "off" : "polite");
  }

  function report() {
    if (!player.isConnected || !state.address) return;
    const position = state.position === data.total ? "end" : state.position;
    // Written here first, so that the server's write does not make each step a stop for Back.
    history.replaceState(history.state, "", `?${state.address.replace("position=HERE", `position=${position}`)}`);
    send(position);
  }

  function go(wanted, playing = false) {
    state.position = Math.min(Math.max(wanted, 0), data.total);
    Object.assign(state, { playing: playing && state.position < data.total, line: null });
    clearTimeout(state.timer);
    if (!onThisPage()) report();
    else if (!state.playing) state.timer = setTimeout(report, REPORT_DELAY);
    render();
  }

  function seekUpdate() {
    const found = nextUpdate();
    state.seeking = found < 0 && data.to < data.total;
    go(found < 0 ? data.to + 1 : data.first + found + 1);
  }

  let frame, then;
  let due = 0;
  function tick(now) {
    const seconds = Math.min(now - (then ?? now), 250) / 1000;
    due = state.playing && onThisPage() ? due + seconds * preferences.speed : 0;
    then = now;
    if (due >= 1) go(state.position + Math.floor(due), true);
    due %= 1;
    frame = requestAnimationFrame(tick);
  }

  const actions = {
    play: () => (state.playing ? go(state.position) : go(state.position < data.total ? state.position + 1 : 0, true)),
    back: () => go(state.position - 1),
    forward: () => go(state.position + 1),
    mistake: seekUpdate,
    start: () => go(0),
    end: () => go(data.total),
    forget: () => go(state.position),
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = action;
  player.onkeydown = (event) => {
    const action = { ArrowLeft: actions.back, ArrowRight: actions.forward }[event.key];
    if (action && event.target.tagName === "BUTTON") action();
  };
  find("#scrub").oninput = (event) => go(+event.target.value);
  drawTimeline(find, data);
  Object.assign(find("#speed"), { value: preferences.speed, onchange: (event) => (preferences.speed = event.target.value) });
  player.classList.toggle("flat", Boolean(data.plane));
  if (data.plane) offerTools(find, data, state, render, send);
  if (state.seeking && onThisPage()) {
    state.position = data.first; // The search goes on from the top of the page that has just come.
    seekUpdate();
  }

  const resizing = new ResizeObserver(render);
  resizing.observe(player);
  frame = requestAnimationFrame(tick);
  player.stop = () => {
    cancelAnimationFrame(frame);
    resizing.disconnect();
  };
  return () => player.stop();
}
