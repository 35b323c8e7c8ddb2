"""What a change of the art leaves for the author: unsure matches, orphans, and new frames without markers."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from spritewright.core.assist.art_changes.old_art import OldArt
from spritewright.core.assist.art_changes.record import Outline, recorded_outline, recorded_sketch
from spritewright.core.assist.art_changes.resolving import (
    discarded,
    neighbours_notes,
    relinked,
    with_offers_taken,
)
from spritewright.core.assist.art_changes.series import former_path, place_in_series
from spritewright.core.assist.art_changes.sketch import picture_of_sketch
from spritewright.core.assist.art_changes.status import LooseEnd, loose_ends, unsure_problems
from spritewright.core.model.annotations import Notes
from spritewright.core.model.problem import Problem
from spritewright.core.progress import Progress
from spritewright.core.project.album import picture_in_album, update_album
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.recomputing import Recomputed
from spritewright.core.session.document.document import Version
from spritewright.core.session.document.session import Session


class Questions(Struct, frozen=True):
    """`offers` are the neighbours' notes for each new sprite that has none."""

    ends: tuple[LooseEnd, ...] = ()
    problems: tuple[Problem, ...] = ()
    offers: Mapping[str, Notes] = {}


class OldPicture(Struct, frozen=True):
    """All that is left of a picture. `art` `is_sketch` where only the project's coarse record remains."""

    outline: Outline | None
    art: OldArt | None = None
    is_sketch: bool = False


class LiveReview:
    """The open questions about a document's art, and the author's answers, each one step of the history."""

    def __init__(self, session: Session, jobs: Jobs) -> None:
        self._session = session
        document = session.document
        self._known: tuple[Version | None, Questions] = None, Questions()
        self._has_had_ends = False
        self._declined: frozenset[str] = frozenset()
        self._album = Recomputed(
            jobs, "album", lambda: (document.file.saved.project.art,), self._prepare_album
        )

    def _prepare_album(self) -> Callable[[Progress], None]:
        document = self._session.document
        saved = document.snapshot.asset.with_state(document.file.saved)
        return lambda _: update_album(saved)

    def update(self) -> None:
        """Call often."""
        document = self._session.document
        self._album.update(may_start=document.is_project and bool(document.file.saved.project.art))

    @property
    def questions(self) -> Questions:
        document = self._session.document
        version, status = document.version, document.snapshot.asset.art_status
        if version is not (last := self._known[0]):
            # An edit alone makes no orphan, so most documents are only searched after a reload.
            is_reloaded = last is None or last.file.snapshot is not version.file.snapshot
            ends = (
                loose_ends(version.state, document.atlas, status.guesses)
                if is_reloaded or self._has_had_ends
                else []
            )
            self._has_had_ends |= bool(ends)
            added = status.added - self._declined - {end.guess for end in ends}
            offers = neighbours_notes(version.state.annotations, document.atlas, added, status.inserted)
            self._known = version, Questions(tuple(ends), tuple(unsure_problems(ends)), offers)
        return self._known[1]

    def choices(self, end: LooseEnd, text: str = "") -> list[str]:
        """The sprites whose path has `text`: first the guess, then new ones, then those of its series."""
        document, series = self._session.document, place_in_series(former_path(end.path))[0]
        added, annotated = document.snapshot.asset.art_status.added, document.committed.annotations.sprites

        def unlikeliness(path: str) -> tuple[bool, ...]:
            return path != end.guess, path not in added, place_in_series(path)[0] != series, path in annotated

        return sorted(
            (p for p in document.atlas.sprites if text.casefold() in p.casefold()), key=unlikeliness
        )

    def old_picture(self, path: str) -> OldPicture:
        document = self._session.document
        record = document.committed.project.art.get(path, "")
        if not (outline := recorded_outline(record)):
            return OldPicture(None)
        art = document.snapshot.asset.lineage.lost_art.get(outline.content) or picture_in_album(
            document.path, record
        )
        if art or not outline.bounds:
            return OldPicture(outline, art)
        return OldPicture(
            outline, picture_of_sketch(recorded_sketch(record) or "", outline.bounds), is_sketch=True
        )

    def relink(self, links: Mapping[str, str]) -> None:
        self._session.edit("Relink", relinked(self._session.document.committed, links))

    def discard(self, paths: list[str]) -> None:
        self._session.edit("Discard", discarded(self._session.document.committed, paths, self._session.atlas))

    def take_offers(self) -> None:
        state = with_offers_taken(self._session.document.committed, self.questions.offers)
        self._session.edit("Copy from neighbours", state)

    def decline_offers(self) -> None:
        self._declined |= self.questions.offers.keys()
        self._known = None, self._known[1]
