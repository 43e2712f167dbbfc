"""Segmentation masks, and their pairing with images."""
