"""Commands for maintaining the course. They are not part of the installed package."""
