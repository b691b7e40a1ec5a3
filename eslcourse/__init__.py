"""The commands that run a course. Only the command line is public, not these modules."""
