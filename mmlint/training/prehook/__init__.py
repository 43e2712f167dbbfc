"""The pre-hook: checking the live config of a training script before anything is built."""
