"""What scans return: frozen data, free of verdicts. Names and paths may hold lone surrogates, as from `os.fsdecode`."""
