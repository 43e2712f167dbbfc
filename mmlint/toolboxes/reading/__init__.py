"""From a config to an experiment. A toolbox's reader combines a generation, which lays the run out, with a task."""
