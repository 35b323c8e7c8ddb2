"""Taking the facts of large frames, with one decoding each, or none if the cache has seen the picture."""

import zlib
from collections.abc import Iterable, Mapping
from functools import partial
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from PIL import Image

from spritewright.core.assist.art_changes.fingerprints import fingerprint_of_look
from spritewright.core.assist.art_changes.looks import known_outline, look_of
from spritewright.core.errors import SpritewrightError
from spritewright.core.imaging.frame_facts import (
    FrameFacts,
    is_studied,
    keep_facts,
    large_frames,
)
from spritewright.core.model.atlas import Atlas
from spritewright.core.model.picture import Picture
from spritewright.core.parallel import in_parallel
from spritewright.core.progress import Progress, no_progress
from spritewright.core.storage.cache import Cache

_MINIATURE_SIDE = 96

_locks: WeakKeyDictionary[Picture, Lock] = WeakKeyDictionary()
"""The window, the checks, the recovery file and a save may all want the same frame at the same time."""


def study_frame(picture: Picture, cache: Cache) -> None:
    with _locks.setdefault(picture, Lock()):
        if not is_studied(picture):
            facts = cache.remember(("frame facts", picture.key()), FrameFacts, partial(_facts_of, picture))
            keep_facts(picture, facts)


def study_frames(
    atlas: Atlas, paths: Iterable[str], cache: Cache, progress: Progress = no_progress
) -> list[SpritewrightError]:
    """Makes `known_facts` answer for the large frames among `paths`. Returns why some cannot be read."""

    def attempt(path: str) -> SpritewrightError | None:
        try:
            study_frame(frames[path], cache)
        except SpritewrightError as error:
            return error.with_traceback(None)
        return None

    frames = large_frames(atlas)
    unknown = [path for path in paths if path in frames and not is_studied(frames[path])]
    return [error for error in in_parallel(attempt, unknown, progress, "Reading frames") if error]


def study_unrecorded(
    atlas: Atlas, paths: Iterable[str], records: Mapping[str, str], cache: Cache, progress: Progress
) -> None:
    """Studies the large frames that `outlines_of` would decode one by one, given the same `records`."""
    frames = large_frames(atlas)
    unstudied = (path for path in paths if path in frames and not is_studied(frames[path]))
    if unknown := [path for path in unstudied if not known_outline(atlas, path, records.get(path, ""))]:
        study_frames(atlas, unknown, cache, progress)


def _facts_of(picture: Picture) -> FrameFacts:
    outline, colours = look = look_of(picture.pixels())
    miniature = Image.new("RGBA", (0, 0))
    if outline.bounds:
        miniature = Image.fromarray(colours.view(np.uint8).reshape(*colours.shape, 4))
        # Averaging blocks of pixels is several times quicker than resampling them.
        miniature = miniature.reduce(-(-max(miniature.size) // _MINIATURE_SIDE))
    compressed = zlib.compress(miniature.tobytes(), 1)
    return FrameFacts(fingerprint_of_look(look), outline.bounds, miniature.size, compressed)
