"""What a few real steps show. These rules speak only with `--dry-run`."""
