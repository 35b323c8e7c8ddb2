"""Helpers that several of the built-in formats use."""
