"""A student's perceptron in Python with NumPy. `students.py` describes the jobs that it reads."""

import json
import sys

import numpy as np


def show(form, w, b, epoch, x, errors):
    both = np.append(w, b)
    lines = {
        0: lambda: both,
        1: lambda: f"Epoch {epoch}: w = {w}, b = {b}, errors = {errors}",
        2: lambda: both.tolist(),
        3: lambda: f"{epoch} " + " ".join(f"{each:.4f}" for each in both),
        4: lambda: list(both),
        5: lambda: f"x = {x}\nsvoriai: {np.round(w, 3)} poslinkis: {b:.3f}",
        6: lambda: "\n".join(f"w[{j}] = {each:.6g}" for j, each in enumerate(both)),
        7: lambda: repr(np.append(b, w)),
        8: lambda: json.dumps({"epoch": epoch, "bias": float(b), "weights": w.tolist()}),
        9: lambda: (
            f"[{epoch:03d}/100] 12:0{epoch % 9}:17 INFO loss={errors / 7:.3f} θ={both.round(5)}"
        ),
        10: lambda: f"--- pass #{epoch} ---\n{both[:, None]}\n{errors} misclassified",
        11: lambda: "y = " + " ".join(f"{v:+.4f}*x{j}" for j, v in enumerate(w, 1)) + f" {b:+.4f}",
        12: lambda: f"{epoch};{';'.join(f'{v:.5f}' for v in both)};{errors}".replace(".", ","),
    }
    print(lines[form]())


def train(job, table):
    form, when, step, sign, zero, shuffle, divisor, slip, epochs, single, opens = map(int, job[:11])
    size, kind = table.shape[1], np.float32 if single else np.float64
    eta, order = kind(job[11]), job[12 + size :].astype(int)
    w, b = job[12 : 11 + size].astype(kind), kind(job[11 + size])
    x, t = (table[:, :-1] / divisor).astype(kind), (sign * table[:, -1]).astype(int).tolist()
    random = np.random.default_rng(len(order))
    order = {9: order[:-1], 10: order[1:]}.get(slip, order)
    if opens:
        show(form, w, b, 0, x[0], 0)
    for epoch in range(1, epochs + 1):
        old_w, old_b, errors, signed = w, b, 0, 0
        for i in random.permutation(order) if shuffle else order:
            v = old_w @ x[i] + old_b if slip == 1 else w @ x[i] + (0 if slip == 8 else b)
            y = 1 if v > 0 else -1 if v < 0 else zero or -t[i]
            e = t[i] - (max(y, 0) if slip == 5 else y)
            errors, signed = errors + (e != 0), signed + e
            change = kind((1 if slip == 7 else eta) * (-e if slip == 4 else e) / step)
            inputs = x[i].copy()
            inputs[1] = inputs[0 if slip == 6 else 1]
            w, b = w + change * inputs, b if slip in (2, 3) else b + change
            if when == -1 or (when == 0 and e):
                show(form, w, b, epoch, x[i], errors)
        b = b + kind(eta * e / step) if slip == 3 else b
        if when > 0 and epoch % when == 0:
            show(form, w, b, epoch, x[i], errors)
        if not (signed if slip == 11 else errors):
            print(f"Converged after {epoch} epochs")
            break
    print(f"Test: {len(t) - errors} of {len(t)} right ({100 - 100 * errors / len(t):.1f}%)")


rows = np.loadtxt(sys.argv[1])
for line in sys.stdin:
    train(np.array(line.split(), float), rows)
    print("@@@")
