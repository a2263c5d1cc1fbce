"""Data and settings in, a result out."""
