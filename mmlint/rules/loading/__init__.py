"""The config does not load, or does not mean what it seems to."""
