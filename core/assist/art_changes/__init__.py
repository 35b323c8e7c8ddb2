"""Recognising pictures again: a `reading` of the art, `matching` two readings, and a picture's `drift`."""
