"""What the project's actions, its inspector page and the Cut view share. None of it is saved or undone."""

from dataclasses import dataclass

from spritewright.core.session.background.cutter import Cutter
from spritewright.editor.state.app import App


@dataclass
class ProjectState:
    """The inspector has the Project page while `is_shown`. `tab` is the view that it last saw."""

    is_shown: bool = False
    section: str = "Sources"
    tab: str = ""
    has_offered_cut: bool = False
    cutter: Cutter | None = None


def project_state(app: App) -> ProjectState:
    return app.context.kept(ProjectState)


def cutter_of(app: App) -> Cutter:
    state = project_state(app)
    state.cutter = state.cutter or Cutter(app.session, app.jobs)
    return state.cutter
