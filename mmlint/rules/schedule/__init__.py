"""The length of a run, against its samplers, schedulers, intervals and later stages."""
