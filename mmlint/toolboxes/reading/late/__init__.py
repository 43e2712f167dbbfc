"""What comes after the first steps: the schedule, scoring, later stages, checkpoints, and the test script."""
