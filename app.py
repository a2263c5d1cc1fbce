"""Perceptron Lab. Start it with `streamlit run app.py`."""

from perceptron.ui import frame

frame.run()
