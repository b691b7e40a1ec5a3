"""Read, compose, try and release a master."""
