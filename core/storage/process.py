"""Whether the process is ours, or a host program's whose global settings must be left alone."""

from threading import Event

is_own_process = Event()
"""Set when Spritewright runs as a command."""
