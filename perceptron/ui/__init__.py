"""The Streamlit side: state, caches and the panels that pages share."""
