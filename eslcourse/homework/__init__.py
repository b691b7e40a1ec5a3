"""Release homework from an nbgrader master, and grade a class's submissions."""
