"""The parts of the model and of its training do not fit together."""
