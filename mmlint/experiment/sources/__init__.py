"""One kind of source for each way in which datasets lie on disk. Facts are scanned when a rule first asks."""
