"""Checks the weights that a student's own program printed. Their code is never run."""
