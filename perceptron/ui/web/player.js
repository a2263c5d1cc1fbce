// Plays one page of a run. Every sum, error and weight comes from the training loop;
// this file only draws them. `position` is the number of steps done, over the whole run.
const SVG = "http://www.w3.org/2000/svg";
const WRONG = "#D55E00";
const MOST_BARS = 40;
const MOST_ZOOM = 2.25;
const ROUNDING_NOISE = 1e-11;
const REPORT_DELAY = 200; // ms; a run of quick steps reaches the link as one
const preferences = { speed: "4", zoom: true }; // They outlast the player, which Back replaces.

/** `more` digits than usual, where a line would not add up without them. */
function number(value, more = 0) {
  const size = Math.abs(value);
  const exponent = size && (size < 1e-3 || size >= 1e9);
  const text = exponent ? (+value.toExponential(3 + more)).toExponential() : String(+value.toFixed(5 + more));
  return text.replace("-", "−");
}
const bracketed = (text) => (text.startsWith("−") ? `(${text})` : text);
const term = (value) => bracketed(number(value));
const withoutNoise = (value, size) => (Math.abs(value) < ROUNDING_NOISE * size ? 0 : value);

/** The operands, with the fewest digits at which a calculator gives the printed `result`. */
function enoughDigits(operands, compute, result) {
  const size = Math.max(...operands.map(Math.abs));
  for (let more = 0; ; more++) {
    const texts = operands.map((value) => number(value, more));
    const redone = withoutNoise(compute(texts.map((text) => +text.replace("−", "-"))), size);
    // Nudged both ways, so that the line does not hang on how a half is rounded.
    if (more > 9 || [-1e-13, 1e-13].every((nudge) => number(redone * (1 + nudge)) === number(result))) return texts;
  }
}
const signed = (value) => (value > 0 ? "+" : "") + number(value);
const count = (value) => value.toLocaleString("en");

function unpack({ width: [width], doubles }) {
  const bytes = Uint8Array.from(atob(doubles), (character) => character.charCodeAt(0));
  const values = [...new Float64Array(bytes.buffer)];
  if (!width) return values;
  return Array.from({ length: values.length / width }, (_, i) => values.slice(i * width, (i + 1) * width));
}

function shape(name, attributes, text = "") {
  const element = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

function writeLines(parent, lines) {
  parent.replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("div"), { textContent: line })),
  );
}

/** What happened at the step that led to `position`; null before the first step. */
function stepAt(data, mistakesBefore, position) {
  const i = position - data.first - 1;
  if (i < 0) return null;
  const place = data.places[i];
  const output = Math.sign(data.sums[i]) || (data.zeroIsPositive ? 1 : -1);
  const tidy = (weights) => weights.map((w, input) => withoutNoise(w, data.stepSizes[input]));
  return {
    epoch: Math.floor((position - 1) / data.epochRows) + 1,
    inEpoch: ((position - 1) % data.epochRows) + 1,
    place,
    mistakes: mistakesBefore[i],
    x: data.x[place],
    target: data.targets[place],
    sum: data.sums[i],
    output,
    wrong: output !== data.targets[place],
    error: data.errors[i],
    before: tidy(data.weights[mistakesBefore[i]]),
    after: tidy(data.weights[mistakesBefore[i + 1]]),
  };
}

// The arithmetic

/** The rule's own formula for e, and then the same with this step's numbers in it. */
function errorLine(data, step, sum) {
  const { when, error: formula } = data.rule;
  if (!formula) return `e = ${number(step.error)}`;
  if (when && !step.error) return `e = 0, since the rule moves only if ${when}`;
  const length = step.x.reduce((total, value) => total + value * value, data.biasInput);
  const values = { d: step.target, y: step.output, sum, eta: data.eta, margin: data.margin, "|x|²": length };
  const filled = (texts) =>
    formula.replace(/\|x\|²|\b(d|y|sum|eta|margin)\b/g, (name) => bracketed(texts[Object.keys(values).indexOf(name)]));
  // The formula is the server's own text, never a visitor's.
  const work = (numbers) =>
    Function("exp", "min", `return ${filled(numbers.map((each) => `(${each})`)).replaceAll("×", "*").replaceAll("−", "-")}`)(Math.exp, Math.min);
  const worked = formula === "d" ? "" : ` = ${filled(enoughDigits(Object.values(values), work, step.error))}`;
  return `${when ? `${when}, so ` : ""}e = ${formula}${worked} = ${number(step.error)}`;
}

function writeStep(find, data, step) {
  const names = [...data.inputs.map((_, i) => `w${i + 1}`), "b"];
  const { when, error: formula } = data.rule;
  find("#outcome").className = step?.wrong ? "wrong" : "";
  if (!step) {
    find("#where").textContent = "Before the first step";
    find("#point").textContent = "The starting weights:";
    writeLines(find("#lines"), [data.weights[0].map((w, i) => `${names[i]} = ${number(w)}`).join(", ")]);
    find("#outcome").textContent = "Press Play. For each row in turn, the perceptron will do this:";
    return writeLines(find("#updates"), [
      "1. Multiply each input x by its weight w, and add them up with the bias b.",
      `2. Output y = +1 if that sum is ${data.zeroIsPositive ? "≥" : ">"} 0, and otherwise −1.`,
      `3. Compare with the target d: ${when ? `if ${when}, ` : ""}e = ${formula || "the rule's own"}${when ? ", and otherwise 0" : ""}.`,
      `4. Add eta × e × x to each weight${data.biasInput ? ", and eta × e to the bias" : ""}.`,
    ]);
  }
  const { x, target, error, before, after } = step;
  const sum = withoutNoise(step.sum, x.reduce((size, value, i) => size + Math.abs(value) * data.stepSizes[i], data.eta));
  const y = step.output;
  const few = x.length <= 4;
  const values = few ? x.map((value, i) => `${data.inputs[i]} = ${number(value)}`).join(", ") + ", " : "";
  const addUp = (v) => x.reduce((total, _, i) => total + v[i] * v[x.length + i], 0) + v.at(-1);
  const terms = enoughDigits([...x, ...before], addUp, sum).map(bracketed);
  const products = x.map((_, i) => `${terms[i]} × ${terms[x.length + i]}`);
  const rounded = sum !== step.sum && y > 0 !== data.zeroIsPositive;
  const symbols = few ? x.map((_, i) => `x${i + 1} × w${i + 1}`).join(" + ") : "x1 × w1 + x2 × w2 + …";
  const test = data.zeroIsPositive ? (y > 0 ? "≥" : "<") : y > 0 ? ">" : "≤";
  find("#where").textContent = `Epoch ${count(step.epoch)}, step ${count(step.inEpoch)} of ${count(data.epochRows)}`;
  find("#point").textContent =
    `Row ${count(data.rows[step.place] + 1)}${data.scaled ? ", scaled" : ""}: ${values}` +
    `class ${data.classes[target > 0 ? 0 : 1]}, so the target d = ${signed(target)}.`;
  writeLines(find("#lines"), [
    `sum = ${symbols} + b`,
    `= ${products.join(" + ")} + ${terms.at(-1)} = ${number(sum)}`,
    rounded
      ? `y = ${signed(y)}: on paper the sum is 0, but a computer's rounding leaves it just ${y > 0 ? "above" : "below"}`
      : `y = ${signed(y)}, because the sum is ${test} 0`,
    errorLine(data, step, sum),
  ]);
  const verdict = step.wrong ? `Wrong, ${error ? "so" : "but"}` : `Right, ${error ? "but" : "so"}`;
  find("#outcome").textContent = `${verdict} ${error ? "each weight moves by eta × e × its input" : "e is 0 and no weight moves"}:`;
  writeLines(
    find("#updates"),
    names.map((name, i) => {
      if (i === x.length && !data.biasInput) return `b stays ${number(after[i])}`;
      const update = ([w, eta, e, input]) => w + eta * e * input;
      const [w, eta, e, input] = enoughDigits([before[i], data.eta, error, x[i] ?? 1], update, after[i]);
      return `${name} = ${w} + ${eta} × ${bracketed(e)}${i < x.length ? ` × ${bracketed(input)}` : ""} = ${number(after[i])}`;
    }),
  );
}

// The plane

/** The part of a polygon where `lead` is at least 0, and the points where that cuts its edges. */
function cut(polygon, lead) {
  const inside = [];
  const crossings = [];
  polygon.forEach((from, i) => {
    const to = polygon[(i + 1) % polygon.length];
    const [a, b] = [lead(from), lead(to)];
    if (a >= 0) inside.push(from);
    if (a >= 0 !== b >= 0) {
      crossings.push(from.map((value, axis) => value + ((to[axis] - value) * a) / (a - b)));
      inside.push(crossings.at(-1));
    }
  });
  return { inside, crossings };
}

function ticks(low, high) {
  const rough = (high - low) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const first = Math.ceil(low / gap);
  return Array.from({ length: Math.floor(high / gap) - first + 1 }, (_, i) => (first + i) * gap);
}

/** The corners of the view. Both axes get one scale where they can, so that angles are true. */
function view(data, width, height, coming) {
  const [low, high] = data.window;
  const centre = low.map((value, i) => (value + high[i]) / 2);
  let half = low.map((value, i) => (high[i] - value) / 2);
  const perPixel = [half[0] / width, half[1] / height];
  const coarser = Math.max(...perPixel);
  if (coarser < 2.5 * Math.min(...perPixel)) half = [coarser * width, coarser * height];
  // Wide enough for every line still to come, so the view only ever closes in as the line settles.
  const away = ([w1, w2, b]) =>
    Math.abs(w1 * centre[0] + w2 * centre[1] + b) / (Math.abs(w1) * half[0] + Math.abs(w2) * half[1]);
  const needed = Math.max(1, ...coming.map((w) => 1.25 * away(w)).filter((each) => each < MOST_ZOOM));
  const zoom = 1.5 ** Math.ceil(Math.log(needed) / Math.log(1.5));
  return [-1, 1].map((side) => centre.map((value, i) => value + side * zoom * half[i]));
}

function drawAxes(data, low, high, pixel) {
  const [left, bottom] = pixel(low);
  const [right, top] = pixel(high);
  const title = (i) => [...new Set([`x${i + 1}`, data.inputs[i]])].join(": ") + (data.scaled ? " (scaled)" : "");
  const middle = { "text-anchor": "middle" };
  return [
    ...ticks(low[0], high[0]).map((at) => shape("text", { x: pixel([at, 0])[0], y: bottom + 16, ...middle }, number(at))),
    ...ticks(low[1], high[1]).map((at) =>
      shape("text", { x: left - 5, y: pixel([0, at])[1] + 4, "text-anchor": "end" }, number(at)),
    ),
    shape("text", { x: (left + right) / 2, y: bottom + 34, ...middle }, title(0)),
    shape("text", { transform: `translate(12 ${(top + bottom) / 2}) rotate(-90)`, ...middle }, title(1)),
  ];
}

function drawArrow([x, y], [dx, dy]) {
  const angle = (Math.atan2(dy, dx) * 180) / Math.PI;
  const reach = 66 / Math.hypot(dx, dy);
  return [
    shape("path", {
      d: "M0 0H52M43 -6L53 0L43 6",
      transform: `translate(${x} ${y}) rotate(${angle})`,
      stroke: "currentColor",
      "stroke-width": 2.5,
      fill: "none",
    }),
    shape("text", { x: x + dx * reach, y: y + dy * reach + 5, "text-anchor": "middle", "font-weight": 700, "font-size": 16 }, "w"),
  ];
}

function drawPlane(svg, data, step, zoomOut) {
  const width = svg.clientWidth || 480;
  const height = Math.min(0.82 * width, Math.max(320, innerHeight - 380));
  const weights = step ? step.after : data.weights[0];
  const [left, right, top, bottom] = [60, width - 12, 8, height - 40];
  const [low, high] = view(data, right - left, bottom - top, zoomOut ? data.weights.slice(step?.mistakes ?? 0) : []);
  const perUnit = [(right - left) / (high[0] - low[0]), (top - bottom) / (high[1] - low[1])];
  const pixel = ([x, y]) => [left + (x - low[0]) * perUnit[0], bottom + (y - low[1]) * perUnit[1]];
  const corners = [low, [high[0], low[1]], high, [low[0], high[1]]];
  const sumOf = (w) => ([x, y]) => x * w[0] + y * w[1] + w[2];
  const outputOf = (point) => Math.sign(sumOf(weights)(point)) || (data.zeroIsPositive ? 1 : -1);
  const path = (points) => points.map(pixel).join(" ");
  const line = (w, style) =>
    shape("polyline", { points: path(cut(corners, sumOf(w)).crossings), stroke: "currentColor", ...style });

  const ends = cut(corners, sumOf(weights)).crossings;
  const regions = [1, -1].map((side, i) => {
    const whole = outputOf(low) === side ? corners : [];
    const inside = ends.length ? cut(corners, (point) => side * sumOf(weights)(point)).inside : whole;
    return shape("polygon", { points: path(inside), fill: data.colours[i], opacity: 0.18 });
  });
  const parts = [...regions, ...drawAxes(data, low, high, pixel)];
  if (step?.error) parts.push(line(step.before, { id: "before", "stroke-dasharray": "6 5", "stroke-width": 2, opacity: 0.6 }));
  parts.push(line(weights, { id: "after", "stroke-width": 3 }));

  // One path for each kind of mark keeps thousands of points smooth.
  const r = data.x.length > 200 ? 3.5 : 6;
  const marks = ["", "", "", ""];
  let wrong = 0;
  data.x.forEach((point, i) => {
    const [x, y] = pixel(point);
    const missed = outputOf(point) !== data.targets[i];
    wrong += missed;
    marks[(data.targets[i] < 0) + 2 * missed] +=
      data.targets[i] > 0
        ? `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`
        : `M${x - r} ${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
  });
  marks.forEach((d, kind) => {
    const colour = data.colours[kind % 2];
    parts.push(shape("path", { d, fill: kind < 2 ? colour : "none", stroke: colour, "stroke-width": r / 3 }));
  });

  if (weights[0] || weights[1]) {
    const [from, to] = ends.length ? ends : [low, high];
    const foot = pixel(from.map((value, i) => (value + to[i]) / 2));
    const inView = [Math.min(Math.max(foot[0], left), right), Math.min(Math.max(foot[1], top), bottom)];
    parts.push(...drawArrow(inView, [weights[0] / perUnit[0], weights[1] / perUnit[1]]));
  }
  if (!ends.length) {
    const everything = `so all of this is on the ${data.classes[+(outputOf(low) < 0)]} side`;
    ["The line lies outside this view,", everything].forEach((text, i) =>
      parts.push(shape("text", { x: left + 8, y: top + 20 + 18 * i, "font-size": 15 }, text)),
    );
  }
  if (step) {
    const [cx, cy] = pixel(step.x);
    parts.push(shape("circle", { id: "current", cx, cy, r: r + 8, fill: "none", stroke: step.wrong ? WRONG : "currentColor", "stroke-width": 3 }));
  }
  svg.setAttribute("height", height);
  svg.replaceChildren(...parts);
  const [plus, minus] = data.classes;
  return (
    `● ${plus} (+1), ■ ${minus} (−1). Hollow: on the wrong side (${count(wrong)} of ${count(data.x.length)}). ` +
    `Dashed: the line before this step. The arrow w is the direction of (w1, w2), towards the +1 side.`
  );
}

// The weights, where there is no plane

function drawBars(svg, data, step) {
  const width = svg.clientWidth || 480;
  const weights = step ? step.after : data.weights[0];
  const names = [...data.inputs.map((name, i) => `w${i + 1} ${name}`), "b"].slice(0, MOST_BARS);
  const [left, right] = [125, width - 80];
  const soFar = data.weights.slice(0, step ? step.mistakes + 2 : 1);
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

// The controls

export default function ({ data: sent, parentElement: root, setStateValue }) {
  const data = { ...sent };
  for (const [name, array] of Object.entries(sent.arrays)) data[name] = unpack(array);
  const largest = data.inputs.map((_, i) => data.x.reduce((most, row) => Math.max(most, Math.abs(row[i])), 0));
  data.stepSizes = [...largest, 1].map((size) => data.eta * size);
  const find = (selector) => root.querySelector(selector);
  const player = find("#player");
  // This runs again after every server rerun; the position survives unless the run is another.
  player.stop?.();
  if (player.state?.id !== data.id) player.state = { id: data.id, position: data.position, playing: false };
  const state = Object.assign(player.state, { address: data.address });

  const [first, last] = [data.first ? data.first + 1 : 0, data.first + data.errors.length];
  const mistakesBefore = [0];
  for (const error of data.errors) mistakesBefore.push(mistakesBefore.at(-1) + (error !== 0));
  const nextMistake = () => data.errors.findIndex((error, i) => error && data.first + i >= state.position);

  const onThisPage = () => first <= state.position && state.position <= last;

  function render() {
    if (!onThisPage()) return; // The server is sending that page.
    const step = stepAt(data, mistakesBefore, state.position);
    writeStep(find, data, step);
    const svg = find("#picture");
    find("#key").textContent = data.window
      ? drawPlane(svg, data, step, find("#zoom input").checked)
      : drawBars(svg, data, step);
    svg.setAttribute("aria-label", data.window ? "The points and the decision line" : "The weights");
    find("#scrub").value = state.position;
    find("#play").textContent = state.playing ? "Pause" : "Play";
    find("#arithmetic").setAttribute("aria-live", state.playing ? "off" : "polite");
    // Not `disabled`, which would take the keyboard's focus away.
    find("#mistake").style.opacity = nextMistake() < 0 && last === data.total ? 0.45 : 1;
  }

  function report() {
    if (!player.isConnected || player.state !== state) return;
    // Written here first, so that the server's write does not make each step a stop for Back.
    history.replaceState(history.state, "", `?${state.address.replace("position=HERE", `position=${state.position}`)}`);
    setStateValue("value", state.position);
  }

  function go(wanted, playing = false) {
    state.position = Math.min(Math.max(wanted, 0), data.total);
    state.playing = playing && state.position < data.total;
    clearTimeout(state.timer);
    if (!onThisPage()) report();
    else if (!state.playing) state.timer = setTimeout(report, REPORT_DELAY);
    render();
  }

  let frame, then;
  let due = 0;
  function tick(now) {
    due = state.playing && onThisPage() ? due + (Math.min(now - (then ?? now), 250) / 1000) * find("#speed").value : 0;
    then = now;
    if (due >= 1) go(state.position + Math.floor(due), true);
    due %= 1;
    frame = requestAnimationFrame(tick);
  }

  const actions = {
    play: () => (state.playing ? go(state.position) : go(state.position < data.total ? state.position + 1 : 0, true)),
    back: () => go(state.position - 1),
    forward: () => go(state.position + 1),
    mistake: () => go(nextMistake() < 0 ? last + 1 : data.first + nextMistake() + 1),
    start: () => go(0),
    end: () => go(data.total),
  };
  for (const [id, action] of Object.entries(actions)) find(`#${id}`).onclick = action;
  player.onkeydown = (event) => {
    const action = { ArrowLeft: actions.back, ArrowRight: actions.forward }[event.key];
    if (action && event.target.tagName === "BUTTON") action();
  };
  Object.assign(find("#scrub"), { min: first, max: last, oninput: (event) => go(+event.target.value) });
  find("#mistake").textContent = data.mistakeDriven ? "Next mistake" : "Next update";
  find("#zoom").hidden = !data.window;
  find("#zoom input").checked = preferences.zoom;
  find("#speed").value = preferences.speed;
  player.onchange = () => {
    Object.assign(preferences, { speed: find("#speed").value, zoom: find("#zoom input").checked });
    render();
  };

  const epochOf = (position) => count(Math.ceil(Math.max(position, 1) / data.epochRows));
  const whole = last - data.first === data.total;
  find("#ticks").setAttribute("viewBox", `${first - data.first} 0 ${last - first} 1`);
  find("#ticks path").setAttribute("d", data.errors.map((error, i) => (error ? `M${i + 1} 0v1` : "")).join(""));
  find("#paging").textContent =
    `Each tick is an update. The slider covers epochs ${epochOf(first)} to ${epochOf(last)}` +
    (whole ? "." : ` of ${epochOf(data.total)}; playing or stepping past its end turns the page.`);

  const resizing = new ResizeObserver(render);
  resizing.observe(player);
  render();
  frame = requestAnimationFrame(tick);
  player.stop = () => {
    cancelAnimationFrame(frame);
    resizing.disconnect();
  };
  return () => player.stop();
}
