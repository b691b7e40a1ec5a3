"""Downloads, whose each file is, and which cells are the student's."""
