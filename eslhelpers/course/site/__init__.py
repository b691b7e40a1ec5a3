"""The lessons as web pages."""
