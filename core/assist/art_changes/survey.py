"""Comparing the art before and after a reload, while the old pixels are still there to be seen."""

from collections.abc import Callable, Mapping
from functools import cache, partial

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from spritewright.core.assist.art_changes.drift import Drift, drift_of
from spritewright.core.assist.art_changes.fingerprints import fingerprint
from spritewright.core.assist.art_changes.looks import (
    has_same_pixels,
    is_broken,
    is_untouched,
    known_outline,
    look_of,
)
from spritewright.core.assist.art_changes.old_art import MOST_OLD_ART_BYTES, OldArt, copy_of
from spritewright.core.assist.art_changes.record import (
    is_restated,
    recorded_candidate,
    recorded_outline,
    with_source,
    without_flags,
)
from spritewright.core.editing.renaming import rekeyed
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.frame_facts import known_facts
from spritewright.core.imaging.sprites import sprite_pixels
from spritewright.core.model.annotations import NO_NOTES, Annotations, Notes
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.sheet import Sheet
from spritewright.core.progress import Progress, no_progress
from spritewright.core.storage.image_codec import Pixels


class Finding(Struct, frozen=True):
    """One sprite whose art has drifted.

    `recorded` and `current` are the fingerprints of the old art and of the new.
    """

    drift: Drift
    recorded: str
    current: str
    old_art: OldArt | None = None


class Past(Struct, frozen=True):
    """What is remembered of a sprite from one survey to the next.

    `art` is its picture when the fingerprint `recorded` was taken, and `fresh` are the annotations that its
    source has given it since.
    """

    recorded: str
    art: OldArt | None = None
    fresh: Notes | None = None


class Survey(Struct, frozen=True):
    """The result of comparing the art with its recorded fingerprints.

    `records` are the fingerprints to store, with an empty one for each to forget.
    The rest is for the next survey: the fingerprints that the art was found to fit, and each sprite's past.
    """

    findings: Mapping[str, Finding] = {}
    records: Mapping[str, str] = {}
    fitting: Mapping[str, str] = {}
    pasts: Mapping[str, Past] = {}

    def renamed(self, new_paths: Mapping[str, str]) -> "Survey":
        """The same survey, under the paths that its sprites have moved to."""
        findings = (
            replace(f, drift=replace(f.drift, sprite=new_paths.get(p, p))) for p, f in self.findings.items()
        )
        records, fitting = rekeyed(self.records, new_paths), rekeyed(self.fitting, new_paths)
        return Survey({f.drift.sprite: f for f in findings}, records, fitting, rekeyed(self.pasts, new_paths))


def survey(
    old: Sheet,
    new: Sheet,
    annotations: Annotations,
    recorded: Mapping[str, str],
    last: Survey,
    is_project: bool,
    progress: Progress = no_progress,
) -> Survey:
    """Finds the sprites whose art has drifted.

    `old` and `new` have their source's own annotations, and `annotations` are the author's.
    """
    surveyor = _Surveyor(old, new, annotations, last, is_project)
    paths = [
        path
        for path in {**new.atlas.sprites, **old.atlas.sprites}
        if path in recorded or path in annotations.sprites
    ]
    for done, path in enumerate(paths):
        progress("Looking for drift", done, len(paths))
        try:
            surveyor.examine(path, recorded.get(path, ""))
        except SpritewrightError:
            # A broken image is a problem of its own, and says nothing of where its art lies.
            continue
    return Survey(surveyor.findings, surveyor.records, surveyor.fitting, surveyor.pasts)


class _Surveyor:
    """A survey in the making, to which `examine` adds one sprite at a time."""

    def __init__(
        self, old: Sheet, new: Sheet, annotations: Annotations, last: Survey, is_project: bool
    ) -> None:
        self._is_project = is_project
        self.findings: dict[str, Finding] = {}
        self.records: dict[str, str] = {}
        self.fitting: dict[str, str] = {}
        self.pasts = dict(last.pasts)
        self._old, self._new, self._annotations, self._last = old, new, annotations, last
        self._bytes = sum(map(_weight, self.pasts.values()))
        self._is_broken = [cache(partial(is_broken, sheet.atlas)) for sheet in (old, new)]

    def examine(self, path: str, recorded: str) -> None:
        old, new = self._old.atlas, self._new.atlas
        was_there = is_there = is_same = is_untouched(old, new, path)
        if not is_same:
            was_there, is_there = map(_is_readable, (old, new), (path, path), self._is_broken)
            is_same = was_there and is_there and has_same_pixels(old, new, path)
        if path not in self._annotations.sprites:
            if is_there and not is_same and not recorded_candidate(recorded):
                self.records[path] = ""
            return
        stated = self._new.annotations.notes(path)
        was_restated = is_there and stated != self._old.annotations.notes(path)
        if is_same and not was_restated and self._reuse(path, recorded):
            return
        if not recorded and not was_there and (facts := known_facts(old, path)):
            # The old pixels were released before their file was written over.
            recorded = self.records[path] = self._with_source(self._old, path, facts.fingerprint)
        before = sprite_pixels(old, old.sprites[path]) if was_there and not is_same else None
        after = sprite_pixels(new, new.sprites[path]) if is_there else None
        if not recorded and before is not None and after is not None and _is_recoloured(before, after):
            return
        if not (record := recorded or ("" if before is None else self._record(self._old, path, before))):
            return
        past = self.pasts.get(path)
        past = past if past and without_flags(past.recorded) == without_flags(record) else Past(record)
        if was_restated or (is_there and is_restated(record, stated)):
            past = replace(past, fresh=stated)
        notes = self._annotations.notes(path)
        drift = (
            None if after is None else drift_of(path, record, look_of(after), notes, past.fresh or NO_NOTES)
        )
        if after is not None and not drift:
            if recorded and past.fresh and not recorded_candidate(recorded):
                record = self.records[path] = self._record(self._new, path, after)
            self.fitting[path] = record
            return
        if before is not None and not (recorded and drift_of(path, record, look_of(before))):
            # Once the memory for old art is spent, only its bounds are known.
            has_room = self._bytes - _weight(self.pasts.get(path)) < MOST_OLD_ART_BYTES
            past = replace(past, art=copy_of(before) if has_room else None)
        self._bytes += _weight(past) - _weight(self.pasts.get(path))
        self.pasts[path] = past
        if not recorded:
            self.records[path] = record
        if drift and after is not None:
            self.findings[path] = Finding(drift, record, self._record(self._new, path, after), past.art)

    def _reuse(self, path: str, recorded: str) -> bool:
        """Repeats what is known of a sprite that has not changed. Returns False if it must be examined."""
        finding = self._last.findings.get(path)
        if finding and finding.recorded == recorded:
            self.findings[path] = finding
        elif self._last.fitting.get(path) == recorded or (recorded and self._is_known_to_fit(path, recorded)):
            self.fitting[path] = recorded
        else:
            return not recorded
        return True

    def _is_known_to_fit(self, path: str, recorded: str) -> bool:
        outline = known_outline(self._new.atlas, path, recorded)
        is_as_recorded = outline is not None and outline == recorded_outline(recorded)
        return (
            is_as_recorded
            and path not in self.pasts
            and not is_restated(recorded, self._new.annotations.notes(path))
        )

    def _record(self, source: Sheet, path: str, pixels: Pixels) -> str:
        return self._with_source(source, path, fingerprint(pixels))

    def _with_source(self, source: Sheet, path: str, line: str) -> str:
        """The fingerprint to store.

        A plain sheet gets no hash of its source's annotations, because it is its own source and every save
        would change that hash.
        """
        return with_source(line, source.annotations.notes(path) if self._is_project else NO_NOTES)


def _weight(past: Past | None) -> int:
    return past.art.pixels.nbytes if past and past.art else 0


def _is_readable(atlas: Atlas, path: str, is_page_broken: Callable[[int], bool]) -> bool:
    sprite = atlas.sprites.get(path)
    return sprite is not None and not any(is_page_broken(region.page) for region in sprite.regions)


def _is_recoloured(before: Pixels, after: Pixels) -> bool:
    """Whether only the colours changed, which is far quicker to test than fingerprints.

    A filled rectangle never counts, since its outline stays the same when its art moves.
    """
    alpha = before[:, :, 3]
    if not np.array_equal(alpha, after[:, :, 3]):
        return False
    return bool(np.count_nonzero(alpha) < alpha.any(axis=0).sum() * alpha.any(axis=1).sum())
