"""Perceptron Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from perceptron.ui import frame

st.set_option("client.showErrorDetails", "none")  # Community Cloud overrides config.toml.
frame.run()
