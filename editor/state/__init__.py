"""What the parts of the window share: the app, the open document's context, and the preferences."""
