"""Faster routes to a model's own numbers. tests/experiments/shortcuts holds each equal to it."""
