// The visitor's changes to the points, kept as the table's edits are: see sources/tables/edits.py.

/** The table's points with the edits applied. An added point's line is negative. */
export function editedPoints(plane, edits) {
  const points = new Map(plane.points.map(([line, x, y, label, tests]) => [line, { line, at: [x, y], label, tests }]));
  for (const [key, cells] of Object.entries(edits)) {
    const before = points.get(+key) ?? { line: +key, at: [], tests: plane.addedTests.includes(+key) };
    const label = cells && plane.label in cells ? plane.classes.findIndex((name) => name === cells[plane.label]) : before.label;
    const at = plane.names.map((name, axis) => (cells && name in cells ? cells[name] : before.at[axis]));
    if (cells && label >= 0 && at.every(Number.isFinite)) points.set(+key, { ...before, at, label });
    else points.delete(+key);
  }
  return [...points.values()];
}

/** To a thousandth of the view, which keeps links short. */
export function cellsAt(plane, at) {
  const decimals = (axis) => Math.min(Math.max(Math.ceil(2.5 - Math.log10(plane.high[axis] - plane.low[axis])), 0), 100);
  return Object.fromEntries(plane.names.map((name, axis) => [name, +at[axis].toFixed(decimals(axis))]));
}

export const nextLine = (edits) => Math.min(0, ...Object.keys(edits).map(Number)) - 1;
