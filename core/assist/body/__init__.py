"""Telling a character's body from its weapon and effects, to fit boxes and pivots to it."""
