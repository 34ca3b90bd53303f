"""Writes random Weft programs that are valid by construction and print exact integers."""
