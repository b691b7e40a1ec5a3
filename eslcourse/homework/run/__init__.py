"""One notebook in one kernel, and what its checks did."""
