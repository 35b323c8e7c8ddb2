from types import SimpleNamespace

from msgspec.structs import replace

from spritewright.core.model.animation import Animation, Frame
from spritewright.core.session.document.selection import Selection
from spritewright.editor.actions.catalogue import ACTIONS
from tests.support.editing import A, B, session_of, small_sheet


def test_all_animations_can_be_selected_from_a_sprite_that_is_in_none():
    sheet = small_sheet()
    annotations = replace(sheet.annotations, animations=(Animation("other", (Frame(B),)),))
    app = SimpleNamespace(session=session_of(replace(sheet, annotations=annotations)))
    action = ACTIONS["select-animations"]
    app.session.selection = Selection(A, (A,))
    assert app.session.clip is None
    assert action.enabled(app)
    action.run(app)
    assert app.session.selection.sprites == (B,)
