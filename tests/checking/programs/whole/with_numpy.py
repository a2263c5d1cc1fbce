"""A class in the manner of scikit-learn, with targets of 0 and 1."""

import sys

import numpy as np

data, slip = np.loadtxt(sys.argv[1], delimiter=","), sys.argv[3]
X, y = data[:, :2], (data[:, 2] > 0).astype(int)
np.set_printoptions(precision=4, suppress=True)
weights, bias = np.random.default_rng(int(sys.argv[2])).normal(size=2), 0.0
print("Loaded", X.shape, "samples. Learning rate:", 0.2)
print("Initial weights:", weights, "Initial bias:", bias)
for epoch in range(40):
    wrong = 0
    for xi, target in zip(X, y, strict=True):
        update = target - int(xi @ weights + (0 if slip == "bias-not-in-sum" else bias) >= 0)
        step = update if slip == "eta-forgotten" else 0.2 * update
        weights, bias, wrong = weights + step * xi, bias + step, wrong + abs(update)
    progress = f"Epoch {epoch + 1}/40 - error rate: {wrong / len(y):.2%}"
    print(f"{progress} - weights: {weights} - bias: {bias:.2f}")
    if not wrong:
        break
print("Predictions:", (X @ weights + bias >= 0).astype(int))
