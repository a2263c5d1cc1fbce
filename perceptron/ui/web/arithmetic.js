// One step, written out. Every sum, error and weight comes from the training loop.
import { bracketed, count, enoughDigits, number, signed, withoutNoise } from "./numbers.js";

function writeLines(parent, lines) {
  parent.replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("div"), { textContent: line })),
  );
}

/** What happened at the step that led to `position`; null before the first step. */
export function stepAt(data, position) {
  const i = position - data.first - 1;
  if (i < 0) return null;
  const place = data.places[i];
  const output = Math.sign(data.sums[i]) || (data.zeroIsPositive ? 1 : -1);
  const tidy = (weights) => weights.map((w, input) => withoutNoise(w, data.stepSizes[input]));
  return {
    epoch: Math.floor((position - 1) / data.epochRows) + 1,
    inEpoch: ((position - 1) % data.epochRows) + 1,
    place,
    updates: data.updatesBefore[i],
    x: data.x[place],
    target: data.targets[place],
    sum: data.sums[i],
    output,
    wrong: output !== data.targets[place],
    error: data.errors[i],
    before: tidy(data.weights[data.updatesBefore[i]]),
    after: tidy(data.weights[data.updatesBefore[i + 1]]),
  };
}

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

export function writeStep(find, data, step) {
  const names = [...data.inputs.map((_, i) => `w${i + 1}`), "b"];
  const { when, error: formula } = data.rule;
  find("#outcome").className = step?.wrong ? "wrong" : "";
  if (!step) {
    find("#where").textContent = "Before the first step";
    find("#point").textContent = "The starting weights:";
    writeLines(find("#lines"), [data.weights[0].map((w, i) => `${names[i]}\u00a0=\u00a0${number(w)}`).join(", ")]);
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
