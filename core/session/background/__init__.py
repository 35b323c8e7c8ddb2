"""Results that worker threads keep up to date while the author edits."""
