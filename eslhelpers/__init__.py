"""Helpers for a course on chapter 2 of The Elements of Statistical Learning."""
