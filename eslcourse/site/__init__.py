"""The lessons as a static site. Begin with export.py."""
