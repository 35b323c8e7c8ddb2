"""The earlier home of `DocumentState`."""

from spritewright.core.model.state import DocumentState

__all__ = ["DocumentState"]
