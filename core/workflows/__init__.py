"""One module for each thing that a user asks for: open, save, build, init, pack, unpack, check."""
