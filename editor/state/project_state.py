"""What the project's actions, its inspector page and the Cut view share. None of it is saved or undone."""

from dataclasses import dataclass
from enum import StrEnum

from spritewright.core.session.background.cutter import Cutter
from spritewright.editor.state.app import App


class Section(StrEnum):
    """A tab of the inspector's Project page."""

    SOURCES = "Sources"
    PACKING = "Packing"
    EXPORTS = "Exports"


@dataclass
class ProjectState:
    """The state of the inspector's Project page and of the Cut view.

    `is_shown` says that the inspector is on that page, and `tab` is the view that was showing when the
    inspector last looked.
    """

    is_shown: bool = False
    section: Section = Section.SOURCES
    tab: str = ""
    has_checked_for_cut: bool = False
    cutter: Cutter | None = None


def project_state(app: App) -> ProjectState:
    return app.context.kept(ProjectState)


def cutter_of(app: App) -> Cutter:
    state = project_state(app)
    state.cutter = state.cutter or Cutter(app.session, app.jobs)
    return state.cutter
