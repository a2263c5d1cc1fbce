"""Lists and loops, shuffled, with the weights before and after each mistake."""

import random
import sys
from pathlib import Path

rows = [[float(v) for v in line.split(",")] for line in Path(sys.argv[1]).read_text().split()]
random.seed(int(sys.argv[2]))
slip, w = sys.argv[3], {name: random.uniform(-1, 1) for name in ("w1", "w2", "b")}
for epoch in range(25):
    print("=" * 10, "EPOCH", epoch, "=" * 10)
    if not slip:
        random.shuffle(rows)
    for x1, x2, t in rows[1:] if slip == "skipped-row" else rows:
        if t * (w["w1"] * x1 + w["w2"] * x2 + w["b"]) <= 0:
            print("Misclassified", (x1, x2), "expected", int(t))
            print("  old:", w)
            w["w1"] += t * x1
            w["w2"] += t * x2
            w["b"] += 0 if slip == "bias-not-updated" else t
            print("  new:", w)
