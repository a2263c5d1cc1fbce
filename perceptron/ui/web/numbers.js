// How the browser writes numbers. It follows perceptron/core/formatting.py.
const ROUNDING_NOISE = 1e-11;

/** `more` digits than usual, where a line would not add up without them. */
export function number(value, more = 0) {
  const size = Math.abs(value);
  const exponent = size && (size < 1e-3 || size >= 1e9);
  const text = exponent ? (+value.toExponential(3 + more)).toExponential() : String(+value.toFixed(5 + more));
  return text.replace("-", "−");
}
export const bracketed = (text) => (text.startsWith("−") ? `(${text})` : text);
export const withoutNoise = (value, size) => (Math.abs(value) < ROUNDING_NOISE * size ? 0 : value);

/** The operands, with the fewest digits at which a calculator gives the printed `result`. */
export function enoughDigits(operands, compute, result) {
  const size = Math.max(...operands.map(Math.abs));
  for (let more = 0; ; more++) {
    const texts = operands.map((value) => number(value, more));
    const redone = withoutNoise(compute(texts.map((text) => +text.replace("−", "-"))), size);
    // Nudged both ways, so that the line does not hang on how a half is rounded.
    if (more > 9 || [-1e-13, 1e-13].every((nudge) => number(redone * (1 + nudge)) === number(result))) return texts;
  }
}
export const signed = (value) => (value > 0 ? "+" : "") + number(value);
export const count = (value) => value.toLocaleString("en");

export function unpack({ width: [width], short, encoded }) {
  const bytes = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
  const values = [...new (short ? Int16Array : Float64Array)(bytes.buffer)];
  if (!width) return values;
  return Array.from({ length: values.length / width }, (_, i) => values.slice(i * width, (i + 1) * width));
}
