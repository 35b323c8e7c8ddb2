"""Edits worked out from the art: tracing, fitting, Follow, and keeping up with art that changes."""
