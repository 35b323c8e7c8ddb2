"""An open document and what an author does with it, without a window."""
