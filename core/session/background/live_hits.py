"""The hit table of the stage, kept up to date as actors and markers move."""

from msgspec.structs import replace

from spritewright.core.collisions.matchup import Cast, Matchup, Side
from spritewright.core.collisions.reach import Span, reach
from spritewright.core.errors import SpritewrightError
from spritewright.core.model.stage import Stage
from spritewright.core.session.background.jobs import Jobs
from spritewright.core.session.background.live_stage import Moment


class LiveHits:
    """`sides` are those in force. While there is no `matchup`, `fault` says why.

    `spans` is the reach, which is slow to work out, and so lags behind unless `is_reach_current`.
    """

    def __init__(self) -> None:
        self.cast = Cast(Stage(), {})
        self.sides: tuple[Side, Side] | None = None
        self.matchup: Matchup | None = None
        self.fault = ""
        self.spans: tuple[Span, ...] = ()
        self._asked = Side(), Side()
        self._is_stale = True
        self._reach_wanted: object = None
        self._reach_known: object = None
        self._is_measuring = False

    @property
    def is_reach_current(self) -> bool:
        return self._reach_known == self._reach_wanted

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
            self._work_out(Cast(moment.stage, moment.sheets))
        if self.matchup and not self.is_reach_current and not self._is_measuring:
            self._measure(self.matchup, jobs)

    def _work_out(self, cast: Cast) -> None:
        self.cast, self.sides, self.matchup, self.fault = cast, cast.sides(*self._asked), None, ""
        try:
            if self.sides is None:
                raise SpritewrightError("a hit table needs two actors on the stage")
            self.matchup = cast.matchup(*self.sides)
        except SpritewrightError as error:
            self.fault, self.spans = str(error), ()
            self._reach_wanted = self._reach_known = None
            return
        # Reach does not depend on x, so dragging along the floor needs no new one.
        chains = [cast.holders(side.actor) for side in self.sides]
        self._reach_wanted = (
            [side.marker for side in self.sides],
            [(*held, replace(root, placement=replace(root.placement, x=0))) for *held, root in chains],
            [cast.sheets[actor.sheet].annotations for chain in chains for actor in chain],
        )

    def _measure(self, matchup: Matchup, jobs: Jobs) -> None:
        wanted, table = self._reach_wanted, matchup.table

        def done(spans: tuple[Span, ...]) -> None:
            self.spans, self._reach_known, self._is_measuring = spans, wanted, False

        def failed(error: Exception) -> None:
            done(())
            raise error

        self._is_measuring = True
        jobs.start("reach", lambda _: reach(table.a, table.b), done, failed=failed)
