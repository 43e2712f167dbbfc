"""A training run in terms that hold for every toolbox. Adapters fill it in; rules judge it."""
