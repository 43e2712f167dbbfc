"""A record for each toolbox. Every `Toolbox` in a module of this folder is found without being listed."""
