"""Showing what an assisted edit would do, until the author applies or cancels it."""

from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from spritewright.core.assist.stand_ins import StandIns
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.markers import keyed
from spritewright.core.model.state import DocumentState
from spritewright.core.progress import no_progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.commands.assist_edits import AssistEdit, Outcome
from spritewright.core.session.document.session import Session
from spritewright.core.text import quoted

_LANE = "proposal"


@dataclass(eq=False)
class _Request:
    edit: AssistEdit
    stand_ins: StandIns
    atlas: Atlas
    has_shown_one: bool = False
    is_started: bool = False
    is_finished: bool = False
    is_accepted: bool = False


class AssistPreview:
    """The result of an assisted edit, shown on the canvas until the author applies or cancels it.

    The proposal is only ever in `session.proposed`, which no command builds on and no save writes.

    Another edit or an undo cancels it. A reload works it out again, and a save leaves it open.
    `outcome` and `fault` are the latest known, and may be of earlier settings while `is_working`.
    """

    def __init__(self, session: Session, jobs: Jobs) -> None:
        self.outcome: Outcome | None = None
        self.fault = ""
        self._session = session
        self._jobs = jobs
        self._request: _Request | None = None
        self._snapshot = session.document.snapshot
        self._posed_as = session.posed_as

    @property
    def edit(self) -> AssistEdit | None:
        return self._request.edit if self._request else None

    @property
    def is_working(self) -> bool:
        return self._request is not None and not self._request.is_finished

    @property
    def can_apply(self) -> bool:
        return self.is_working or self._session.proposed not in (None, self._session.document.committed)

    def open(self, edit: AssistEdit) -> None:
        self.cancel()
        self._posed_as = self._session.posed_as
        self.adjust(edit)

    def adjust(self, edit: AssistEdit) -> None:
        session, state = self._session, self._session.document.committed
        self._jobs.cancel(_LANE)
        self._snapshot = session.document.snapshot
        self._request = _Request(edit, StandIns(state, session.atlas, *self._posed_as), session.atlas)
        session.proposed = session.proposed or state
        session.hidden -= {edit.marker}
        if edit.marker in session.locked:
            self._fail(self._request, SpritewrightError(f"{quoted(edit.marker)} is locked"))

    def apply(self) -> None:
        """As one step of the history, as soon as the result of the present settings is known."""
        if self._request:
            self._request.is_accepted = True
            self.update()

    def cancel(self) -> None:
        self._jobs.cancel(_LANE)
        self._request = self.outcome = self._session.proposed = None
        self.fault = ""

    def update(self) -> None:
        """Call often."""
        document, request = self._session.document, self._request
        was_read, self._snapshot = self._snapshot is not document.snapshot, document.snapshot
        if request is None:
            return
        state = document.committed
        if (
            state.annotations is not request.stand_ins.state.annotations
            or state.project.guesses is not request.stand_ins.state.project.guesses
            or document.atlas is not request.atlas
        ):
            if was_read:
                self.cancel()
                self.adjust(request.edit)
            else:
                self.cancel()
        elif request.is_finished and request.is_accepted:
            self._commit(request)
        elif not request.is_finished and not self._jobs.is_busy(_LANE):
            self._start(request)

    def _start(self, request: _Request) -> None:
        """One job at a time, so that a slider that is dragged leaves no queue behind it."""
        shown, guesses = self._session.shown_subject, request.stand_ins.guesses
        failed = partial(self._fail, request)
        try:
            sheet = request.edit.sheet_from(request.stand_ins)
        except SpritewrightError as error:
            failed(error)
            return
        if request.is_started:
            # Its job has ended without a result, so the author has cancelled that.
            self.cancel()
        elif shown and not request.has_shown_one:
            request.has_shown_one = True

            def run_on_one(_: object) -> Outcome | None:
                edit = request.edit.for_one_sprite(sheet, shown.path)
                return edit.run(sheet, guesses, no_progress) if edit else None

            show = partial(self._show_one, request, shown.path)
            self._jobs.start(_LANE, run_on_one, show, failed=failed, keeps_result=True)
        else:
            request.is_started = True
            run = partial(request.edit.run, sheet, guesses)
            self._jobs.start(_LANE, run, partial(self._show, request), request.edit.title, failed)

    def _show_one(self, request: _Request, path: str, outcome: Outcome | None) -> None:
        """Shows the result even if the settings have changed since, so a dragged slider has an effect."""
        now, proposed = self._request, self._session.proposed
        if outcome and now and proposed and type(now.edit) is type(request.edit) and not now.is_finished:
            posed = StandIns(proposed, now.atlas, *self._posed_as)
            annotations = posed.annotations.with_notes({path: outcome.annotations.notes(path)})
            self._session.proposed = replace(proposed, annotations=posed.fold(annotations))

    def _show(self, request: _Request, outcome: Outcome) -> None:
        if request is self._request:
            request.is_finished, self.outcome, self.fault = True, outcome, ""
            self._session.proposed = self._state(request, outcome)
            if outcome.next_key:
                self._session.next_key = outcome.next_key, request.edit.marker

    def _fail(self, request: _Request, error: Exception) -> None:
        if request is self._request:
            request.is_finished, request.is_accepted = True, False
            self.outcome, self.fault = None, str(error)
            self._session.proposed = self._session.document.committed
        if not isinstance(error, SpritewrightError):
            raise error

    def _state(self, request: _Request, outcome: Outcome) -> DocumentState:
        folded = request.stand_ins.fold_state(outcome.annotations, outcome.guesses)
        project = replace(self._session.document.committed.project, guesses=folded.project.guesses)
        return DocumentState(folded.annotations, project)

    def _commit(self, request: _Request) -> None:
        request.is_accepted = False
        if outcome := self.outcome:
            self.cancel()
            self._session.edit(request.edit.title, self._state(request, outcome))
            name, shown = request.edit.marker, self._session.posed.notes(self._session.subject or "")
            self._session.select_markers([key for key in keyed(shown.markers) if key[0] == name])
