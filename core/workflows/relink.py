"""Saving a project as it has been fitted to its art, with the author's answers where matching had none."""

from collections.abc import Mapping

from msgspec import Struct

from spritewright.core.assist.art_changes.drift import find_drift
from spritewright.core.assist.art_changes.move_along import accept_drift
from spritewright.core.assist.art_changes.resolving import discarded, relinked
from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.assist.art_changes.status import LooseEnd, loose_ends
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.state import DocumentState
from spritewright.core.project.asset import Asset, require_no_faults
from spritewright.core.text import counted, quoted, suggestion
from spritewright.core.workflows.save import plan_as_project


class Answers(Struct, frozen=True):
    """The author's decisions. `links` has a new path for each old one."""

    links: Mapping[str, str] = {}
    accepts_guesses: bool = False
    drift: str = ""
    """`move` takes the markers along with art that has drifted, and `keep` leaves them in place."""
    discards_orphans: bool = False


def relink_project(asset: Asset, answers: Answers) -> tuple[list[str], bool]:
    """Writes the project. Returns what was done, a sentence each, and whether the file has changed."""
    # Art that cannot be read would look deleted.
    require_no_faults(asset.faults)
    state, atlas, status = asset.state, asset.source_atlas, asset.art_status
    done = [status.summary] if status.summary else []
    ends = loose_ends(state, atlas, status.guesses)
    links = {end.path: end.guess for end in ends if end.guess and answers.accepts_guesses}
    by_hand = {_kept_under(old, ends, state): new for old, new in answers.links.items()}
    for new in by_hand.values():
        if new not in atlas.sprites:
            raise SpritewrightError(
                f"there is no sprite {quoted(new)}{suggestion(new, atlas.sprites)}", asset.path
            )
    links = {old: new for old, new in links.items() if new not in by_hand.values()} | by_hand
    if links:
        state = relinked(state, links)
        done.append(f"{counted(len(links), 'picture')} relinked")
    orphans = [end.path for end in ends if end.is_orphan and end.guess is None and end.path not in links]
    if answers.discards_orphans and orphans:
        state = discarded(state, orphans, atlas)
        done.append(f"{counted(len(orphans), 'orphan')} discarded")
    if answers.drift and (
        drifts := find_drift(state.project.art, asset.with_state(state).sheet, asset.inherited)
    ):
        state = accept_drift(state, drifts, {}, moves_markers=answers.drift == "move")
        verb = "moved along" if answers.drift == "move" else "kept in place"
        done.append(f"markers {verb} on {counted(len(drifts), 'sprite')}")
    return done, bool(plan_as_project(asset, state, asset.path, always_records=True).plan.write())


def _kept_under(name: str, ends: list[LooseEnd], state: DocumentState) -> str:
    """An orphan may be named by the path that it had, though another picture has that now."""
    paths = [end.path for end in ends]
    if name in paths:
        return name
    former = [path for path in paths if former_path(path) == name]
    if len(former) > 1:
        raise SpritewrightError(f"several orphans were {quoted(name)}{suggestion(name, former)}")
    if not former and name not in state.annotations.sprites:
        raise SpritewrightError(f"nothing is kept for {quoted(name)}{suggestion(name, paths)}")
    return former[0] if former else name
