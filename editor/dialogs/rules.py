"""The project's rules with their verdicts, and the dialogs that add one."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from spritewright.core.checks.wording import describe_rule
from spritewright.core.collisions.hit_table import has_marker
from spritewright.core.limits import MAX_POLYGON_VERTICES
from spritewright.core.model.problem import Problem
from spritewright.core.model.rules import HasMarkerRule, HitRule, Rule, ShapeRule
from spritewright.core.playback.clip import clips_of
from spritewright.core.progress import Progress
from spritewright.core.session.background.recomputing import Recomputed
from spritewright.core.session.commands.rules import add_rule, judge_rules, remove_rule
from spritewright.core.session.document.session import Session
from spritewright.editor.state.app import App
from spritewright.editor.toolkit import look
from spritewright.editor.toolkit.fields import Button, Check, Choice, Icon, Label, number
from spritewright.editor.toolkit.form import Form
from spritewright.editor.toolkit.input import Input
from spritewright.editor.toolkit.labels import capitalised
from spritewright.editor.toolkit.modal import CANCEL, Answer, Dialog
from spritewright.editor.toolkit.surface import Same

_BOX2D_VERTICES = 8


class RulesDialog(Dialog):
    """A dialog that lists the rules and their verdicts.

    `show` gets a rule that the author wants to see, with its failures.
    """

    title = "Rules"
    width = 720

    def __init__(self, app: App, show: Callable[[Rule, Sequence[Problem]], None]) -> None:
        self._app, self._show = app, show
        self._verdicts = Recomputed(
            app.jobs, "rules", lambda: (app.document.committed, app.document.snapshot), self._prepare
        )

    def update(self, devices: Input) -> None:
        self._verdicts.update()

    @property
    def _failures(self) -> dict[Rule, list[Problem]]:
        return self._verdicts.value or {}

    def _prepare(self) -> Callable[[Progress], dict[Rule, list[Problem]]]:
        asset, rules = self._app.document.as_asset(), self._app.document.committed.project.rules
        return lambda _: judge_rules(asset, rules)

    def build(self, form: Form) -> None:
        app, session = self._app, self._app.session
        form.part(lambda: (session.project.rules, Same(self._verdicts.value)), self._build_rules)
        form.heading("Add a rule")

        def opener(title: str, dialog: Callable[[Session], Dialog]) -> Button:
            return Button(title, lambda: app.dialogs.show(dialog(session)))

        form.row(
            None,
            opener("Every frame has a marker…", HasMarkerDialog),
            opener("A polygon is convex or has few vertices…", ShapeDialog),
        )
        form.note(
            "For a hit or a miss, place two actors on the stage and use Keep as rule in the Hits panel."
        )

    def _build_rules(self, form: Form) -> None:
        rules = self._app.session.project.rules
        if not rules:
            form.note("No rules yet. A rule makes a check fail when an edit breaks what the game relies on.")
        for place, rule in enumerate(rules, 1):
            self._build_rule(form, place, rule)

    def _build_rule(self, form: Form, place: int, rule: Rule) -> None:
        def show() -> None:
            self.close()
            self._show(rule, failures)

        failures, words = self._failures.get(rule, []), describe_rule(rule)
        verdict, icon, colour = (
            ("", "timer_sand", look.DIM)
            if rule not in self._failures
            else ("Fails", "close_circle", look.ERROR)
            if failures
            else ("Passes", "check_circle", look.GOOD)
        )
        is_hit = isinstance(rule, HitRule)
        form.row(
            None,
            Icon(icon, colour),
            Label(verdict, colour, width=50),
            Label(capitalised(words), look.TEXT, wraps=True),
            Button(
                f"Show rule {place}",
                show,
                icon="eye_outline",
                tip="Show on the stage" if is_hit else "Go to the first failure",
                enabled=lambda: is_hit or any(problem.sprite for problem in failures),
            ),
            Button(
                f"Remove rule {place}",
                partial(remove_rule, self._app.session, rule),
                icon="trash_can_outline",
                tip="Remove this rule",
            ),
        )
        if failures:
            fault = failures[0].message.removesuffix(f"; the rule is that {words}")
            more = f", and {len(failures) - 1:,} more" if len(failures) > 1 else ""
            form.row(None, Label("", width=74), Label(capitalised(fault) + more, look.ERROR, wraps=True))


def _first_choice(session: Session, names: Sequence[str]) -> str:
    """The selected marker's name if it is among them."""
    return next((name for name, _ in session.selection.markers if name in names), names[0] if names else "")


class HasMarkerDialog(Dialog):
    """A dialog that adds the rule that every frame of some animations has a marker."""

    title = "Every frame has a marker"
    width = 520
    caption_width = 60

    def __init__(self, session: Session) -> None:
        self._session = session
        self._clips = clips_of(session.annotations)
        self._names = session.annotations.marker_names()
        self._choose(_first_choice(session, self._names))

    def build(self, form: Form) -> None:
        def check(name: str) -> Check:
            return Check(
                name, lambda: name in self._chosen, lambda _: self._chosen.symmetric_difference_update({name})
            )

        form.row(
            "Marker", Choice("Rule's marker", {n: n for n in self._names}, lambda: self._marker, self._choose)
        )
        form.note("must be on every frame of:" if self._names else "No sprite has a marker yet.")
        for start in range(0, len(self._clips), 3):
            checks = [check(clip.name) for clip in self._clips[start : start + 3]]
            form.row(None, *checks, *(Label("") for _ in range(3 - len(checks))))

    def answers(self) -> Sequence[Answer]:
        def add() -> None:
            names = dict.fromkeys(clip.name for clip in self._clips if clip.name in self._chosen)
            add_rule(self._session, HasMarkerRule(self._marker, tuple(names)))

        return Answer("Add", add, lambda: bool(self._names and self._chosen)), CANCEL

    def _choose(self, marker: str) -> None:
        """Ticks the animations that have it on some frame."""
        self._marker = marker
        self._chosen = {c.name for c in self._clips if has_marker(self._session.annotations, c, marker)}


class ShapeDialog(Dialog):
    """A dialog that adds the rule that a polygon is convex or has few vertices."""

    title = "A polygon is convex or has few vertices"
    caption_width = 60

    def __init__(self, session: Session) -> None:
        self._session = session
        markers = session.annotations.all_markers()
        self._names = list(dict.fromkeys(marker.name for marker in markers if marker.type == "polygon"))
        self._rule = ShapeRule(_first_choice(session, self._names), True, _BOX2D_VERTICES)

    def build(self, form: Form) -> None:
        if not self._names:
            form.note("No sprite has a polygon yet.")
            return
        names = {name: name for name in self._names}
        form.row(
            "Polygon", Choice("Rule's marker", names, lambda: self._rule.marker, partial(self._set, "marker"))
        )
        form.row("", Check("Is convex", lambda: self._rule.convex, partial(self._set, "convex")))
        is_limited = Check(
            "Has at most",
            lambda: self._rule.max_vertices is not None,
            lambda on: self._set("max_vertices", _BOX2D_VERTICES if on else None),
            width=112,
        )
        most = number(
            "Most vertices",
            lambda: self._rule.max_vertices or _BOX2D_VERTICES,
            lambda count: self._set("max_vertices", round(count)),
            3,
            MAX_POLYGON_VERTICES,
            width=60,
        )
        form.row("", is_limited, most, Label("vertices"))

    def answers(self) -> Sequence[Answer]:
        def demands_something() -> bool:
            return bool(self._names and (self._rule.convex or self._rule.max_vertices))

        return Answer("Add", lambda: add_rule(self._session, self._rule), demands_something), CANCEL

    def _set(self, field: str, value: object) -> None:
        self._rule = replace(self._rule, **{field: value})
