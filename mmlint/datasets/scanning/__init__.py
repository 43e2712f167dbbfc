"""What every format needs: files, folders, text, threads and the cache."""
