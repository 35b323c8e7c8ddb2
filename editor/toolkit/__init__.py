"""Widgets and drawing that know nothing of the app. They check what they pass to Dear PyGui, which
kills the process when given bad data."""
