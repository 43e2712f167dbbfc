"""Stands for a module of the user's."""
