"""`--dry-run` and `--exec`: asking the real framework, in a child of the training interpreter."""
