"""The grading folder, typed marks, the summary and feedback."""
