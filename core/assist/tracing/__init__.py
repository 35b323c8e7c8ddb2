"""Polygons traced from the alpha channel."""
