"""An open document: its history, its selection, and its saving, merging and recovery."""
