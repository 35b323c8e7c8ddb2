"""Tags and slices, which mean the same in Aseprite's own files and in the JSON that it exports."""
