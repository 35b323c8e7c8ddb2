"""Keeping a project's rules and stage true when an animation or a marker name is renamed."""

from msgspec.structs import replace

from spritewright.core.model.project import Project
from spritewright.core.model.rules import HasMarkerRule, HitRule, Party, Rule
from spritewright.core.model.stage import Actor


def after_animation_rename(project: Project, old: str, new: str) -> Project:
    def follow(rule: Rule) -> Rule:
        if isinstance(rule, HasMarkerRule):
            return replace(rule, animations=tuple(new if name == old else name for name in rule.animations))
        return _with_parties_renamed(rule, "animation", old, new) if isinstance(rule, HitRule) else rule

    stage = project.stage
    actors = (replace(a, animation=new) if a.animation == old and not a.sheet else a for a in stage.actors)
    return replace(project, stage=replace(stage, actors=(*actors,)), rules=tuple(map(follow, project.rules)))


def after_marker_rename(project: Project, old: str, new: str) -> Project:
    stage = project.stage
    own = {actor.name for actor in stage.actors if not actor.sheet}

    def follow(rule: Rule) -> Rule:
        if isinstance(rule, HitRule):
            return _with_parties_renamed(rule, "marker", old, new)
        return replace(rule, marker=new) if rule.marker == old else rule

    def hold_on(actor: Actor) -> Actor:
        if (link := actor.attached) and link.marker == old and link.actor in own:
            return replace(actor, attached=replace(link, marker=new))
        return actor

    ignored = dict.fromkeys(new if name == old else name for name in stage.ignored)
    stage = replace(stage, actors=tuple(map(hold_on, stage.actors)), ignored=tuple(ignored))
    return replace(project, stage=stage, rules=tuple(map(follow, project.rules)))


def _with_parties_renamed(rule: HitRule, field: str, old: str, new: str) -> HitRule:
    """A name in another sheet stays."""

    def follow(party: Party) -> Party:
        return replace(party, **{field: new}) if getattr(party, field) == old and not party.sheet else party

    return replace(rule, a=follow(rule.a), b=follow(rule.b))
