"""Scanners that read data exactly as the training framework would, and return facts.

`scanner.Scanner` is the way in, and `facts` holds what it returns. Nothing here judges, prints or raises on bad data.
"""
