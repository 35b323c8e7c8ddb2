"""Carrying an author's work from one version of the art to the next."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from msgspec.structs import replace

from spritewright.core.assist.art_changes.record import recorded_candidate, was_gone, with_flags
from spritewright.core.assist.art_changes.series import place_in_series
from spritewright.core.assist.art_changes.series_animations import Frames, Original, SeriesBefore, SeriesNow
from spritewright.core.editing.renaming import Renames, rename, rename_annotations
from spritewright.core.model.annotations import Annotations
from spritewright.core.model.project import Project
from spritewright.core.model.rules import HitRule
from spritewright.core.model.state import DocumentState
from spritewright.core.playback.clip import clip_of

Showing = tuple[str, int]
"""A frame of an animation, as its sprite and the number of times that the sprite was shown before."""


@dataclass
class Originals:
    """The animations and rules as the author left them, keyed by what they became when the art changed.

    The next change starts from these, so a frame that comes back has its duration and its place in a rule.
    """

    animations: dict[tuple[str, Frames], Original] = field(default_factory=dict)
    rules: dict[HitRule, tuple[Showing, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class ArtChange:
    """One change of the art, ready to be applied to any number of states that were made for the old art."""

    renames: Renames = field(default_factory=Renames)
    series: tuple[SeriesBefore, SeriesNow] | None = None
    """None if no picture has come, gone or moved."""
    flagged: Mapping[str, str] = field(default_factory=dict)
    """By new path, the records of pictures that have gone, come back, or become or ceased to be unsure."""
    earlier: Originals = field(default_factory=Originals)
    """What the change before this one remembered."""
    originals: Originals = field(default_factory=Originals)
    """What to remember for the next change. It is filled as this one is applied."""

    @property
    def is_empty(self) -> bool:
        return self.series is None and not self.renames and not self.flagged

    def apply(self, state: DocumentState) -> DocumentState:
        if self.is_empty:
            return state
        renamed = rename(state, self.renames)
        annotations = self._fitted(state.annotations, renamed.annotations)
        rules = (
            self._rule(old, new, state.annotations, annotations)
            if isinstance(old, HitRule) and isinstance(new, HitRule)
            else new
            for old, new in zip(state.project.rules, renamed.project.rules, strict=True)
        )
        project = replace(
            renamed.project, rules=tuple(rules), art=self._art(renamed.project.art, annotations)
        )
        result = DocumentState(annotations, project)
        return state if result == state else result

    def apply_to_annotations(self, annotations: Annotations) -> Annotations:
        return self._fitted(annotations, rename_annotations(annotations, self.renames))

    def _fitted(self, old: Annotations, renamed: Annotations) -> Annotations:
        """The renamed annotations, with each animation that plays a series brought in step with it."""
        if self.series is None:
            return renamed
        before, now = self.series
        animations = []
        for was, animation in zip(old.animations, renamed.animations, strict=True):
            if original := self.earlier.animations.get((was.name, was.frames)):
                frames = (
                    replace(frame, sprite=self.renames.sprite(frame.sprite)) for frame in original.frames
                )
                original = replace(original, frames=tuple(frames))
            else:
                first = place_in_series(was.frames[0].sprite)[1] if was.frames else None
                original = Original(animation.frames, before.playing(was.frames), first)
            animations.append(replace(animation, frames=now.frames_for(animation.name, original)))
            self.originals.animations.setdefault((animation.name, animations[-1].frames), original)
        return replace(renamed, animations=tuple(animations))

    def _rule(self, old: HitRule, renamed: HitRule, before: Annotations, after: Annotations) -> HitRule:
        """The rule with its frame numbers changed, so that they name the same pictures as before."""
        if self.series is None:
            return renamed
        hits = self.earlier.rules.get(old) or hitting_frames(old, before)
        if hits is None:
            return renamed
        hits = tuple((self.renames.sprite(path), nth) for path, nth in hits)
        shown, (_, now) = set(_showings(after, renamed.a.animation)), self.series
        played = ((path if (path, nth) in shown else now.stand_in(path), nth) for path, nth in hits)
        rule = with_hitting_frames(renamed, played, after)
        self.originals.rules.setdefault(rule, hits)
        return rule

    def _art(self, art: Mapping[str, str], annotations: Annotations) -> Mapping[str, str]:
        """The records with the new flags. Each keeps the fingerprint that its markers were placed on."""
        if not self.flagged:
            return art
        used = referenced_sprites(annotations)
        return dict(art) | {
            path: with_flags(art.get(path, new), is_gone=was_gone(new), candidate=recorded_candidate(new))
            for path, new in self.flagged.items()
            if path in art or path in used
        }


def hitting_frames(rule: HitRule, annotations: Annotations) -> tuple[Showing, ...] | None:
    """The frames that the rule names by position. None if they are another sheet's, or do not exist."""
    if rule.a.sheet or not annotations.animation(rule.a.animation):
        return None
    shown = _showings(annotations, rule.a.animation)
    return tuple(shown[at] for at in rule.frames) if all(0 <= at < len(shown) for at in rule.frames) else None


def with_hitting_frames(rule: HitRule, hits: Iterable[Showing], annotations: Annotations) -> HitRule:
    """The rule with the positions that these frames have now. A frame that is not played is dropped."""
    positions = {showing: at for at, showing in enumerate(_showings(annotations, rule.a.animation))}
    frames = sorted({positions[hit] for hit in hits if hit in positions})
    return rule if frames == sorted(rule.frames) else replace(rule, frames=tuple(frames))


def _showings(annotations: Annotations, name: str) -> list[Showing]:
    seen: Counter[str] = Counter()
    showings = []
    for frame in clip_of(annotations, name).frames:
        showings.append((frame.sprite, seen[frame.sprite]))
        seen[frame.sprite] += 1
    return showings


def referenced_sprites(annotations: Annotations, project: Project | None = None) -> set[str]:
    """The sprites that have notes, are frames or stand on the stage. Rules only name animations."""
    actors = project.stage.actors if project else ()
    staged = (actor.sprite for actor in actors if actor.sprite and not actor.sheet)
    frames = (frame.sprite for animation in annotations.animations for frame in animation.frames)
    return {*annotations.sprites, *frames, *staged}
