"""The author's copies of the samples, which keep whatever is saved in them."""

from contextlib import suppress

from spritewright.core.errors import SpritewrightError
from spritewright.core.progress import Progress, no_progress
from spritewright.core.session.document.snapshot import Snapshot, read_document
from spritewright.core.storage.home import own_folder
from spritewright.samples.catalogue import Sample, copy_sample


def read_sample(sample: Sample, progress: Progress = no_progress) -> Snapshot:
    """A copy that no longer opens is left as it is, and a fresh one is made in a folder beside it."""
    folder = own_folder("data") / "samples" / sample.name
    for copy in (folder, *sorted(folder.glob(f"{sample.name}*/"))):
        with suppress(SpritewrightError):
            return read_document(copy / sample.main_file, progress)
    return read_document(copy_sample(sample, folder), progress)
