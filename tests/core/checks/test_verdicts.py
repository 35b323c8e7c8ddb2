import pytest
from msgspec.structs import replace

from spritewright.core.checks.verdicts import check_rules
from spritewright.core.checks.wording import describe_rule
from spritewright.core.model.animation import BLANK, Animation, Frame
from spritewright.core.model.annotations import Annotations, Notes
from spritewright.core.model.markers import Point, Polygon, Rectangle
from spritewright.core.model.rules import HasMarkerRule, HitRule, Party, ShapeRule
from spritewright.core.model.transform import Placement
from tests.support.scenes import animated, together

SHORT = Polygon("blade", ((0, 0), (5, 0), (5, 5)))
LONG = Polygon("blade", ((0, 0), (30, 0), (10, 2), (30, 5)))
SLIME = animated("idle", [[Rectangle("hurtbox", 0, 0, 5, 5)]])
SCENE = together(animated("attack", [[], [SHORT], [LONG]]), SLIME)
HITS = HitRule(Party("attack", "blade"), Party("idle", "hurtbox", Placement(20, 0)), (2,))


def failures(rule):
    problems = check_rules([rule], SCENE, {"slime.json": SLIME}.get)
    assert all((problem.severity, problem.code) == ("error", "rule") for problem in problems)
    return [(p.message.split(";")[0], p.sprite, p.frame) for p in problems]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (HITS, []),
        (replace(HITS, b=replace(HITS.b, sheet="slime.json")), []),
        (replace(HITS, frames=()), [('frame 2 of "attack" hits with "blade"', "attack2", 2)]),
        (
            replace(HITS, frames=(0, 1, 2, 9)),
            [
                ('frame 0 of "attack" has no "blade"', "attack0", 0),
                ('frame 1 of "attack" misses with "blade"', "attack1", 1),
                ('frame 9 of "attack" does not exist', None, None),
            ],
        ),
        (HasMarkerRule("hurtbox", ("idle",)), []),
        (HasMarkerRule("blade", ("attack",)), [('frame 0 of "attack" has no "blade"', "attack0", 0)]),
        (ShapeRule("blade", max_vertices=4), []),
        (ShapeRule("hurtbox", convex=True), []),
        (
            ShapeRule("blade", True, 3),
            [('"blade" on "attack2" (frame 2 of "attack") is not convex and has 4 vertices', "attack2", 2)],
        ),
    ],
)
def test_rules(rule, expected):
    assert failures(rule) == expected


@pytest.mark.parametrize(
    "rule",
    [
        HitRule(Party("attack", "blad"), HITS.b, ()),
        HasMarkerRule("blade", ("atack",)),
        ShapeRule("blad", True),
    ],
)
def test_a_rule_about_nothing_does_not_pass(rule):
    (problem,) = check_rules([rule], SCENE, None)
    assert problem.severity == "error"
    assert "did you mean" in problem.message


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        (
            replace(HITS, frames=(4, 0, 2, 3)),
            '"blade" of "attack" hits "hurtbox" of "idle" at offset 20,0 on frames 0, 2-4',
        ),
        (replace(HITS, frames=()), '"blade" of "attack" never hits "hurtbox" of "idle" at offset 20,0'),
        (HasMarkerRule("a\nb", ("run", "idle")), 'every frame of "run", "idle" has "a\\nb"'),
        (ShapeRule("body", True, 8), '"body" is convex and has at most 8 vertices'),
    ],
)
def test_descriptions(rule, text):
    assert describe_rule(rule) == text


@pytest.mark.parametrize(
    ("pose", "text"),
    [
        ({"flip": "v"}, "upside down"),
        ({"scale_x": 2, "scale_y": 2}, "at scale 2"),
        ({"flip": "h", "scale_y": 0.5, "angle": -45}, "flipped, at scale 1 by 0.5, turned -45 degrees"),
    ],
)
def test_a_description_tells_poses_apart(pose, text):
    posed = replace(HITS.b, placement=replace(HITS.b.placement, **pose))
    assert f'"idle" ({text}) at offset' in describe_rule(replace(HITS, b=posed))


def test_rules_read_the_markers_of_frames():
    dart = Polygon("own", ((0, 0), (9, 0), (2, 2), (0, 9)))
    frames = Frame("a"), Frame("a", hide=("m",)), Frame(BLANK, markers=(Point("m", 0, 0), dart)), Frame(BLANK)
    annotations = Annotations({"a": Notes(markers=(Point("m", 1, 1),))}, (Animation("go", frames),))
    failures = check_rules([HasMarkerRule("m", ("go",)), ShapeRule("own", True)], annotations, None)
    assert [(p.marker, p.sprite, p.frame) for p in failures] == [
        ("m", "a", 1),
        ("m", None, 3),
        ("own", None, 2),
    ]
