"""The hit table of the stage, kept up to date as actors and markers move."""

from collections.abc import Callable

from msgspec.structs import replace

from spritewright.core.collisions.first_hit import Exchange, exchange
from spritewright.core.collisions.matchup import Cast, Matchup, Side
from spritewright.core.collisions.reach import Span, reach
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.stage import Stage
from spritewright.core.progress import Progress
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.live_stage import Moment
from spritewright.core.session.background.recomputing import Recomputed


class LiveHits:
    """The hit table between two `sides` of the stage. While there is no `matchup`, `fault` says why.

    `spans` is the reach, which is slow to work out, and so lags behind unless `is_reach_current`.
    So does the `exchange`, unless `is_exchange_current`.
    """

    def __init__(self) -> None:
        self.cast = Cast(Stage(), {})
        self.sides: tuple[Side, Side] | None = None
        self.matchup: Matchup | None = None
        self.fault = ""
        self._asked = Side(), Side()
        self._is_stale = True
        self._reach_inputs: object = None
        self._reach: Recomputed[tuple[Span, ...]] | None = None
        self._exchange: Recomputed[Exchange] | None = None

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.matchup and self._reach and self._reach.value) or ()

    @property
    def is_reach_current(self) -> bool:
        return self.matchup is None or bool(self._reach and self._reach.is_current)

    @property
    def exchange(self) -> Exchange | None:
        """Who hits first if both start together."""
        return self._exchange.value if self.matchup and self._exchange else None

    @property
    def is_exchange_current(self) -> bool:
        return self.matchup is None or bool(self._exchange and self._exchange.is_current)

    def choose(self, attacker: Side, target: Side) -> None:
        """A blank or unknown name is filled in with the likeliest."""
        self._asked, self._is_stale = (attacker, target), True

    def choose_actor(self, role: int, actor: str) -> None:
        """`role` is 0 for the attacker and 1 for the target. Choosing the other side's actor swaps them."""
        names = [side.actor for side in self.sides or self._asked]
        asked = list(self._asked)
        if actor == names[1 - role]:
            asked[1 - role] = Side(names[role])
        if actor != names[role]:
            asked[role] = Side(actor)
        self.choose(*asked)

    def choose_marker(self, role: int, marker: str) -> None:
        asked = [
            replace(a, actor=s.actor) for a, s in zip(self._asked, self.sides or self._asked, strict=True)
        ]
        asked[role] = replace(asked[role], marker=marker)
        self.choose(*asked)

    def update(self, moment: Moment, jobs: Jobs) -> None:
        """Call often. It does nothing while the stage merely plays."""
        if self._is_stale or moment.sheets is not self.cast.sheets:
            self._is_stale = False
            self._match_up(Cast(moment.stage, moment.sheets))
        self._reach = self._reach or Recomputed(
            jobs, "reach", lambda: (self._reach_inputs,), self._prepare_reach
        )
        self._exchange = self._exchange or Recomputed(
            jobs, "first hit", lambda: (self.matchup,), self._prepare_exchange
        )
        for result in (self._reach, self._exchange):
            result.update(may_start=self.matchup is not None)

    def _match_up(self, cast: Cast) -> None:
        self.cast, self.sides, self.matchup, self.fault = cast, cast.sides(*self._asked), None, ""
        try:
            if self.sides is None:
                raise SpritewrightError("a hit table needs two actors on the stage")
            self.matchup = cast.matchup(*self.sides)
        except SpritewrightError as error:
            self.fault = str(error)
            return
        # Reach does not depend on x, so dragging along the floor needs no new one.
        chains = [cast.holders(side.actor) for side in self.sides]
        inputs = (
            [side.marker for side in self.sides],
            [(*held, replace(root, placement=replace(root.placement, x=0))) for *held, root in chains],
            [cast.sheets[actor.sheet].annotations for chain in chains for actor in chain],
        )
        if inputs != self._reach_inputs:
            self._reach_inputs = inputs

    def _prepare_reach(self) -> Callable[[Progress], tuple[Span, ...]]:
        assert self.matchup
        table = self.matchup.table
        return lambda _: reach(table.a, table.b)

    def _prepare_exchange(self) -> Callable[[Progress], Exchange]:
        assert self.matchup
        cast, matchup = self.cast, self.matchup
        return lambda _: exchange(matchup.table, cast.tracks_back(*matchup.sides))
