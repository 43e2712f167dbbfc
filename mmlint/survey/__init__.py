"""What `mmlint data` shows: the labels of a dataset and their faults, with a config or without one."""
