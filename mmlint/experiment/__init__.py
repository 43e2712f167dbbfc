"""A training run in frozen types that hold for every toolbox. `toolboxes` makes them, and rules judge them."""
