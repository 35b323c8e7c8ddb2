"""What the menus and the inspector do to a session, each as one step of the history."""
