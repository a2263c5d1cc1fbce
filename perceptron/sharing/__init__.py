"""Experiments as links, and the lessons made of them."""
