"""Checkpoints: resuming from them, starting from them and testing them."""
