"""Loose art: folders of frames, and images that are cut into frames."""
