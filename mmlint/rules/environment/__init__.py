"""The installed packages, against each other and against the run."""
