"""The files on disk do not fit the config."""
