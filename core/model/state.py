"""Everything that an author edits, as one value."""

from msgspec import Struct

from spritewright.core.model.annotations import Annotations
from spritewright.core.model.project import Project


class DocumentState(Struct, frozen=True):
    """The annotations together with the project's settings.

    A plain sheet has a `project` too. It holds the stage and what waits, and is not saved.
    """

    annotations: Annotations
    project: Project = Project()
