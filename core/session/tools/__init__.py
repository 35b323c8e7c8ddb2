"""What the pointer does on a sprite, as gestures with no toolkit types."""
