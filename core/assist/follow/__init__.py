"""Carrying a marker from frame to frame of an animation."""
