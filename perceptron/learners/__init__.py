"""Rows in, a model out. Start with `table.py`, then `rules.py` and `linear.py`."""
