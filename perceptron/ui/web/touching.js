// Mouse, touch and keyboard on the plane. All three come down to: grab, move, let go.
import { between, cutView, lineThrough, sumAt } from "./lines.js";
import { viewOf } from "./plane.js";

const REACH = { mouse: 13, touch: 22 }; // pixels
const KEY_STEP = 8;
const HANDLE_PLACES = [0.2, 0.8];

export function handlesOf(line, plane) {
  const { ends } = cutView(line, plane);
  return ends.length ? HANDLE_PLACES.map((share) => between(...ends, share)) : [];
}

/** `acts` has scene(), add(at), move(point, at), remove(point), setLine(line, handles), done(), undo(). */
export function listen(svg, plane, state, acts) {
  const view = () => viewOf(svg, plane);
  const apart = (a, b) => Math.hypot(...view().pixel(a).map((value, axis) => value - view().pixel(b)[axis]));
  const nearest = (things, where, at, reach) =>
    things.map((thing) => [apart(where(thing), at), thing]).filter(([far]) => far <= reach).sort((a, b) => a[0] - b[0])[0]?.[1];
  const pointAt = (at, reach) => plane.editable && nearest(acts.scene().points, (point) => point.at, at, reach);

  /** Returns what to do with each place that the grabbed thing is moved to. */
  function grab(at, reach) {
    const { line, handles } = acts.scene();
    const length = line && Math.hypot(line[0], line[1]);
    const handle = nearest(handles, (each) => each, at, reach);
    if (handle) {
      return (to) => {
        const moved = handles.map((each) => (each === handle ? to : each));
        if (apart(...moved) > reach) acts.setLine(lineThrough(...moved, length), moved);
      };
    }
    const point = pointAt(at, reach);
    if (point) return state.tool === "erase" ? acts.remove(point) : (to) => acts.move(point, to);
    const pixels = line && Math.abs(sumAt(line, at)) / Math.hypot(...view().perUnit.map((each, axis) => line[axis] / each));
    const adding = plane.editable && state.tool !== "erase";
    if (handles.length && pixels <= reach / 2) {
      // A tap on the line still adds a point; only a drag moves the line.
      state.tapped = adding && at;
      return (to) => {
        if (apart(at, to) > reach / 3) state.tapped = false;
        if (!state.tapped) acts.setLine([line[0], line[1], line[2] - sumAt(line, to)]);
      };
    }
    if (!adding) return undefined;
    const added = acts.add(at);
    return (to) => acts.move(added, to);
  }

  function letGo() {
    if (state.tapped) acts.add(state.tapped);
    Object.assign(state, { held: null, tapped: false });
    acts.done();
  }

  const placeOf = (event) => {
    const box = svg.getBoundingClientRect();
    return view().point([event.clientX - box.left, event.clientY - box.top]);
  };
  svg.onpointerdown = (event) => {
    if (event.button || !event.isPrimary) return;
    svg.setPointerCapture(event.pointerId);
    const from = placeOf(event);
    const move = grab(from, REACH[event.pointerType] ?? REACH.mouse);
    let moving = false; // A finger wobbles, and that must not move a point.
    state.held = (to) => (moving ||= apart(from, to) > 3) && move?.(to);
    state.cursor = null;
  };
  svg.onpointermove = (event) => {
    if (state.held && event.isPrimary && !state.cursor) state.held(placeOf(event));
  };
  svg.onpointerup = svg.onpointercancel = (event) => event.isPrimary && state.held && letGo();
  svg.oncontextmenu = (event) => {
    const point = pointAt(placeOf(event), REACH.mouse);
    if (!point) return;
    event.preventDefault();
    acts.remove(point);
    letGo();
  };

  svg.onkeydown = (event) => {
    const cursor = state.cursor ?? between(plane.low, plane.high, 0.5);
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    state.cursor = cursor;
    if (arrow) {
      const step = KEY_STEP * (event.shiftKey ? 5 : 1);
      state.cursor = view().point(view().pixel(cursor).map((value, axis) => value + step * arrow[axis]));
      state.held?.(state.cursor);
    } else if (event.key === "Enter" || event.key === " ") {
      const { handles } = acts.scene();
      const onSomething = nearest(handles, (each) => each, cursor, REACH.mouse) || pointAt(cursor, REACH.mouse);
      if (state.held) letGo();
      else if (!(state.held = grab(cursor, REACH.mouse)) || !onSomething) letGo();
    } else if (event.key === "Delete" || event.key === "Backspace") {
      const point = pointAt(cursor, REACH.mouse);
      if (point) acts.remove(point);
      letGo();
    } else if (event.key === "n" && !state.held) {
      const { handles, points } = acts.scene();
      const stops = [...handles, ...(plane.editable ? points.map((point) => point.at) : [])];
      state.stop = ((state.stop ?? -1) + 1) % stops.length;
      state.cursor = stops[state.stop] ?? cursor;
    } else if (event.key === "z" && (event.ctrlKey || event.metaKey)) {
      acts.undo();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    acts.render();
  };
  svg.onblur = () => {
    if (state.cursor && state.held) letGo();
    state.cursor = null;
    acts.render();
  };
}
