"""The Train page written the usual way, with scikit-learn and st.altair_chart: the baseline."""

from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
import streamlit as st
from sklearn.linear_model import Perceptron
from sklearn.metrics import confusion_matrix

PATIENCE = 10


@st.cache_data
def letters() -> pd.DataFrame:
    path = Path(__file__).resolve().parents[2] / "data" / "letter-recognition.data"
    return pd.read_csv(path, names=["letter", *(f"x{i}" for i in range(1, 17))])


table = letters()
alphabet = sorted(table["letter"].unique())
pair = [st.sidebar.selectbox("First", alphabet), st.sidebar.selectbox("Second", alphabet, 1)]
eta = st.sidebar.number_input("Eta", 0.0, 1.0, 0.2, key="eta")
seed = st.sidebar.number_input("Seed", 0)

rows = table[table["letter"].isin(pair)]
by_letter = rows.groupby("letter")["letter"]
trains = (by_letter.cumcount() < by_letter.transform("size") // 2).to_numpy()
x, y = rows.iloc[:, 1:].to_numpy(float), np.where(rows["letter"] == pair[0], 1, -1)

model = Perceptron(eta0=2 * eta, shuffle=False)
start = np.random.default_rng(seed).uniform(-1, 1, 17)
model.coef_, model.intercept_, model.classes_ = start[None, :-1], start[-1:], np.array([-1, 1])
history, best = [], (-1.0, 0, model.coef_, model.intercept_)
for epoch in range(1001):
    if epoch:
        model.partial_fit(x[trains], y[trains])
    accuracy = model.score(x[trains], y[trains])
    history.append((epoch, accuracy, model.score(x[~trains], y[~trains])))
    if accuracy > best[0]:
        best = (accuracy, epoch, model.coef_.copy(), model.intercept_.copy())
    if accuracy == 1 or epoch - best[1] >= PATIENCE:
        break
_, kept, model.coef_, model.intercept_ = best
epochs = pd.DataFrame(history, columns=["epoch", "training", "test"])

st.title(" against ".join(pair))
st.metric("Test accuracy", f"{history[kept][2]:.1%}")
st.write(f"Training stopped after epoch {len(history) - 1} and kept epoch {kept}.")

curves = alt.Chart(epochs.melt("epoch"), title="Accuracy by epoch").encode(
    x="epoch",
    y=alt.Y("value", scale=alt.Scale(zero=False)),
    color="variable",
    tooltip=["epoch", "value"],
)
mark = alt.Chart(pd.DataFrame({"epoch": [kept], "text": ["kept"]})).encode(x="epoch")
st.altair_chart(
    curves.mark_line()
    + curves.mark_circle()
    + mark.mark_rule()
    + mark.mark_text().encode(text="text")
)

counts = confusion_matrix(y[~trains], model.predict(x[~trains]), labels=[1, -1])
cells = pd.DataFrame({"true": np.repeat(pair, 2), "answer": pair * 2, "rows": counts.ravel()})
grid = alt.Chart(cells, title="Confusion matrix").encode(x="answer", y="true", tooltip="rows")
squares = grid.mark_rect().encode(color="rows").add_params(alt.selection_point())
st.altair_chart(squares + grid.mark_text().encode(text="rows"), on_select="rerun")

weights = pd.DataFrame(
    {"input": [*table.columns[1:], "bias"], "weight": np.append(model.coef_, model.intercept_)}
)
st.altair_chart(
    alt.Chart(weights, title="Weights")
    .mark_bar()
    .encode(x="weight", y=alt.Y("input", sort=None), tooltip="weight")
)
st.dataframe(epochs)
