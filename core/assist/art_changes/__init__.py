"""Keeping annotations with their art from one version of it to the next."""
