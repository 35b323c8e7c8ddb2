"""What a reload does to a document, with values in place of files."""

from pathlib import Path

from msgspec.structs import replace

from spritewright.core.assist.art_changes.art_change import ArtChange
from spritewright.core.editing.renaming import Renames
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.atlas import Atlas, Sprite
from spritewright.core.model.sheet import Sheet
from spritewright.core.model.state import DocumentState
from spritewright.core.project.asset import Asset
from spritewright.core.session.document.absorbing import absorb, absorb_save, first_file_state
from spritewright.core.session.document.snapshot import Snapshot


def state(**pivots):
    return DocumentState(Annotations({path: Notes(pivot=(x, 0)) for path, x in pivots.items() if x}))


def on_disk(**pivots):
    """A sheet with these sprites. Those with 0 have no pivot."""
    annotations = state(**pivots).annotations
    sheet = Sheet(Atlas((), {path: Sprite(path, 8, 8, None) for path in pivots}), annotations)
    return Snapshot(Asset(Path("a.json"), sheet, inherited=annotations), {})


def test_a_change_on_disk_reaches_every_step_and_is_no_unsaved_edit():
    absorbed = absorb(first_file_state(on_disk(a=1, b=1)), state(a=2, b=1), on_disk(a=1, b=3))
    assert absorbed.update(state(a=2, b=1)) == state(a=2, b=3)
    assert absorbed.update(state(a=1, b=1)) == absorbed.file.saved == state(a=1, b=3)
    assert absorbed.new_conflicts == ()


def test_a_conflict_keeps_the_editors_value_and_offers_the_files():
    absorbed = absorb(first_file_state(on_disk(a=1, b=1)), state(a=2, b=1), on_disk(a=3, b=1))
    assert absorbed.update(state(a=2, b=1)) == state(a=2, b=1)
    assert [problem.sprite for problem in absorbed.new_conflicts] == ["a"]
    assert absorbed.file.theirs.applied_to(state(a=2, b=7)) == state(a=3, b=7)


def test_a_sprite_keeps_its_notes_while_it_is_away_and_when_it_returns_without_them():
    mine = state(a=1, b=2)
    gone = absorb(first_file_state(on_disk(a=1, b=2)), mine, on_disk(a=1))
    back = absorb(gone.file, mine, on_disk(a=1, b=0))
    assert gone.update(mine) == back.update(mine) == mine
    assert back.file.saved == state(a=1), "the file lacks them, so they are an unsaved edit"


def test_unsaved_edits_follow_a_renamed_sprite():
    renamed = replace(on_disk(b=1), change=ArtChange(Renames({"a": "b"})))
    assert absorb(first_file_state(on_disk(a=1)), state(a=2), renamed).update(state(a=2)) == state(b=2)


def test_saved_edits_that_a_generator_writes_over_can_be_brought_back():
    mine = state(a=2, b=1)
    saved = absorb_save(first_file_state(on_disk(a=1, b=1)), mine, mine, on_disk(a=2, b=1))
    regenerated = absorb(saved.file, mine, on_disk(a=1, b=5))
    assert regenerated.update(mine) == state(a=1, b=5)
    assert regenerated.file.replaced.applied_to(state(a=1, b=5)) == state(a=2, b=5)
