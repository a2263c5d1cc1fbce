"""Learners: arrays in, classifier out."""
