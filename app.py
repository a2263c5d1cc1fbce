"""Perceptron Lab. Start it with `streamlit run app.py`."""

from perceptron.ui.navigation import navigate

navigate().run()
