"""Driving a game's preview as the editor does."""

from spritewright.core import game


def advance(preview, elapsed_ms, controls=None, **inputs):
    """The next scene. Controls that are not given have their defaults."""
    defaults = {control.name: control.default for control in preview.controls}
    return preview.advance(elapsed_ms, game.Inputs(defaults | (controls or {}), **inputs))
