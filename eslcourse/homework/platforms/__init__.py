"""Gradebooks and Gradescope."""
