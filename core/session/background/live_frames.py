"""Reading a document's large frames in the background, while the author already works."""

from collections.abc import Callable

from spritewright.core.assist.art_changes.recording import study_frames
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.frame_facts import large_frames
from spritewright.core.model.problem import Problem
from spritewright.core.progress import Progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.recomputing import Recomputed
from spritewright.core.session.document.document import Document
from spritewright.core.storage.cache import user_cache


class LiveFrames:
    """Measures every large frame and records every sprite, so lists, reloads and saves need not decode.

    `problems` name those that cannot be read. If the author cancels, frames are read as they are needed.
    """

    def __init__(self, document: Document, jobs: Jobs) -> None:
        self.problems: tuple[Problem, ...] = ()
        self._document = document
        self.study: Recomputed[list[SpritewrightError]] = Recomputed(
            jobs, "frames", lambda: (document.atlas,), self._prepare, self._take, title="Reading frames"
        )

    def _prepare(self) -> Callable[[Progress], list[SpritewrightError]]:
        atlas, is_first = self._document.atlas, self.study.value is None
        pictures = self._document.reading.pictures

        def study(progress: Progress) -> list[SpritewrightError]:
            errors = study_frames(atlas, atlas.sprites, user_cache(), progress)
            pictures.records(progress=progress)
            if is_first and large_frames(atlas):
                user_cache().trim()
            return errors

        return study

    def _take(self, errors: list[SpritewrightError]) -> None:
        self.problems = tuple(dict.fromkeys(Problem.from_error(error, "image") for error in errors))
