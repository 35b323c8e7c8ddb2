"""Pairing pictures that were repainted, by how alike they are and by their place among their neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import median_low

from spritewright.core.assist.art_changes.equal_pictures import pair_equal_pictures
from spritewright.core.assist.art_changes.gaps import Gap, gaps_of
from spritewright.core.assist.art_changes.likeness import Likeness
from spritewright.core.assist.art_changes.pairing import Pairing
from spritewright.core.assist.art_changes.placement import displaced_pairs
from spritewright.core.assist.art_changes.record import Content
from spritewright.core.assist.art_changes.series import looks_like_backup
from spritewright.core.assist.art_changes.sketch import SHAPE_LENGTH
from spritewright.core.model.atlas import Atlas, sprite_name

NEAR = 0.2
"""Up to this distance, a picture can be taken for a retouched one on its looks alone."""
ALIKE = 0.33
"""Up to this distance, it can if it is also in step with its neighbours."""
WORTH_A_LOOK = 0.6
"""Up to this distance, it is a guess to show the author."""
USUAL_MARGIN = 1.3
"""If a whole series was reworked, a distance so many times the usual one still counts as near."""
CLEAR_RATIO = 0.7
CLEAR_LEAD = 0.02
"""A match is clear if its distance is at most this share of every rival's, and less by this much."""
_PLAIN_SHAPE_DIGITS = 8
_MOST_IN_PLACE = 20


def pair_similar_pictures(pairing: Pairing, atlas: Atlas) -> None:
    """Pairs what `pair_equal_pictures` has left, and notes a best guess where no match is clear."""
    has_free = len(pairing.owners) < len(pairing.new.series)
    if has_free and (len(pairing.pairs) < len(pairing.records) or displaced_pairs(pairing)):
        _Search(pairing, Likeness(pairing, atlas)).run()


def _is_clear(distance: float, rival: float) -> bool:
    return distance <= CLEAR_RATIO * rival and distance + CLEAR_LEAD <= rival


class _Search:
    """The search for repainted pictures, which tries the strongest evidence first."""

    def __init__(self, pairing: Pairing, likeness: Likeness) -> None:
        self.pairing, self.likeness = pairing, likeness
        self._usual: dict[str, float] = {}
        self._known = {content for content in pairing.old_content.values() if content[0]}

    def run(self) -> None:
        pairing = self.pairing
        self._pair_recognised(self._recoloured())
        self.likeness.measure_likely_pairs(
            [path for path in pairing.waiting() if path in pairing.old_outlines]
        )
        self._usual = self._usual_distances()
        self._pair_recognised(self._clearly_alike())
        self._choose_between_path_and_twin()
        while self._pair_in_gaps():
            pass
        self._prefer_the_same_place()
        self._guess_the_rest()

    def _pair_recognised(self, recognised: dict[str, Content]) -> None:
        """Once a picture is recognised, it is paired like an unchanged one, also if it is a held frame."""
        if recognised:
            self.pairing.shown |= recognised
            pair_equal_pictures(self.pairing)

    def _usual_distances(self) -> dict[str, float]:
        """For each old series, the median distance from a picture to the nearest new one."""
        pairing, usual = self.pairing, {}
        for series in {pairing.old.series[path] for path in pairing.waiting()}:
            nearest = [
                0 if path in pairing.pairs else min(self.likeness.from_old[path].values(), default=1)
                for path in pairing.old.members[series]
                if pairing.old_content.get(path, (0,))[0]
            ]
            usual[series] = median_low(nearest) if len(nearest) > 2 else 0
        return usual

    def _is_within(self, limit: float, old: str, new: str) -> bool:
        usual = self._usual.get(self.pairing.old.series[old], 0) * USUAL_MARGIN
        return self.likeness.between(old, new) <= min(max(limit, usual), WORTH_A_LOOK)

    def _seeking(self) -> list[str]:
        """The waiting pictures, apart from earlier orphans and those whose pixels may have been renamed."""
        pairing = self.pairing
        return [
            path
            for path in pairing.waiting()
            if path not in pairing.were_gone
            and (path not in pairing.twins or looks_like_backup(path, pairing.twins[path]))
        ]

    def _recoloured(self) -> dict[str, Content]:
        """The new pictures that have the silhouette and the pattern of colours of just one old picture."""
        pairing, likeness = self.pairing, self.likeness
        olds, news = defaultdict(set), defaultdict(list)
        for path, sketch in likeness.old_sketches.items():
            olds[pairing.old_content[path][:2], sketch[:SHAPE_LENGTH]].add(pairing.old_content[path])
        for path, sketch in likeness.new_sketches.items():
            news[pairing.new_content[path][:2], sketch[:SHAPE_LENGTH]].append(path)
        sought = {pairing.old_content.get(path) for path in self._seeking()}
        return {
            path: content
            for shape, (content, *others) in olds.items()
            if content in sought and not others
            if len({pairing.new_content[path] for path in news[shape]}) == 1
            for path in news[shape]
            # A filled rectangle of one colour, or of noise, has no shape to be known by elsewhere.
            if len(set(shape[1])) > _PLAIN_SHAPE_DIGITS or pairing.old_content.get(path) == content
        }

    def _clearly_alike(self) -> dict[str, Content]:
        """The new pictures that are near one old picture, where neither has a close rival."""
        pairing, likeness = self.pairing, self.likeness
        seeking: defaultdict[Content, list[str]] = defaultdict(list)
        for path in self._seeking():
            if path in pairing.old_content:
                seeking[pairing.old_content[path]].append(path)
        recognised = {}
        for content, olds in seeking.items():
            distances = {new: far for old in olds for new, far in likeness.from_old[old].items()}
            ranked = sorted(
                (new for new in distances if pairing.shown[new] != content), key=distances.__getitem__
            )
            chosen = {
                pairing.new_content[new] for new in ranked[: len(olds)] if self._is_nearest(content, new)
            }
            rival = min(
                (distances[n] for n in ranked if pairing.new_content[n] not in chosen), default=math.inf
            )
            for new in ranked:
                if pairing.new_content[new] in chosen and _is_clear(distances[new], rival):
                    recognised[new] = content
        return recognised

    def _is_nearest(self, content: Content, new: str) -> bool:
        """Whether a free picture is near this old one, and clearly nearer than to any other."""
        pairing, distances = self.pairing, self.likeness.from_new[new].items()
        own, twin = min((far, old) for old, far in distances if pairing.old_content[old] == content)
        rival = min((far for old, far in distances if pairing.old_content[old] != content), default=math.inf)
        is_open = pairing.is_free(new) and not self._is_copy(new)
        return is_open and self._is_within(NEAR, twin, new) and _is_clear(own, rival)

    def _is_copy(self, new: str) -> bool:
        """Whether it is a further copy of an old picture, and so cannot be a retouch of another."""
        return self.pairing.shown.get(new) in self._known

    def _free_rival(self, old: str, new: str) -> float:
        """The distance of the next best match that is still open to either of the two."""
        return min(self._free_rivals(old, new))

    def _free_rivals(self, old: str, new: str) -> tuple[float, float]:
        pairing, likeness = self.pairing, self.likeness
        old_content, new_content = pairing.old_content.get(old), pairing.new_content.get(new)
        for_old = (
            far
            for path, far in likeness.from_old[old].items()
            if pairing.is_free(path) and pairing.new_content[path] != new_content and not self._is_copy(path)
        )
        for_new = (
            far
            for path, far in likeness.from_new[new].items()
            if path not in pairing.pairs and pairing.old_content[path] != old_content
        )
        return min(for_old, default=math.inf), min(for_new, default=math.inf)

    def _choose_between_path_and_twin(self) -> None:
        """Decides whether pixels that left their series were renamed, or are a backup of a repainted frame.

        They are a backup if their new path holds the old name, or the old path shows a similar picture.
        """
        pairing = self.pairing
        for old, twin in pairing.twins.items():
            if old in pairing.pairs or looks_like_backup(old, twin):
                continue
            is_repaint = sprite_name(old) in twin or self.likeness.between(old, old) <= ALIKE
            if is_repaint and pairing.is_free(old):
                pairing.pair(old, old)
            elif pairing.is_free(twin):
                pairing.pair(old, twin)

    def _pair_in_gaps(self) -> bool:
        """Pairs pictures by their order between paired neighbours, and returns whether it paired any."""
        pairing, likeness, before = self.pairing, self.likeness, len(self.pairing.pairs)
        gaps = list(gaps_of(pairing, self._seeking(), self._target))
        likeness.measure(pair for gap in gaps for pair in gap.pairs())
        undisturbed = self._undisturbed()
        for gap in gaps:
            if not all(map(pairing.is_free, gap.news)):
                continue
            is_undisturbed = pairing.old.series[gap.olds[0]] in undisturbed
            found = (self._in_step(gap, is_undisturbed) if gap.is_in_step else []) or self._clear_in(gap)
            doubtful = {old for old, new in found if self._is_doubtful(old, new, is_undisturbed)}
            for old, new in found:
                if old not in pairing.pairs and pairing.is_free(new):
                    pairing.pair(old, new)
                    if old in doubtful:
                        pairing.unsure[old] = new
        return len(pairing.pairs) > before

    def _is_doubtful(self, old: str, new: str, is_undisturbed: bool) -> bool:
        """Whether two pictures that are paired by their order, but are not alike, have too close a rival.

        A frame that seems repainted in place is only doubted if both pictures are more like another.
        """
        distance = self.likeness.between(old, new)
        if not ALIKE < distance < math.inf:
            return False
        nearer, farther = sorted(self._free_rivals(old, new))
        if old == new and is_undisturbed:
            return nearer <= WORTH_A_LOOK and farther + CLEAR_LEAD <= distance
        return not _is_clear(distance, nearer)

    def _in_step(self, gap: Gap, is_undisturbed: bool) -> list[tuple[str, str]]:
        """The pairs that the order suggests, and that the looks do not speak against."""
        pairing, sure = self.pairing, []
        for old, new in zip(gap.olds, gap.news, strict=True):
            distance, rival = self.likeness.between(old, new), self._free_rival(old, new)
            is_equal = pairing.old_content.get(old) == pairing.new_content.get(new)
            if old not in pairing.old_outlines or is_equal:
                fits = rival > NEAR
            elif self._is_copy(new):
                fits = False
            elif old == new and is_undisturbed:
                is_outdone = _is_clear(rival, distance) if rival > ALIKE else rival + CLEAR_LEAD < distance
                fits = rival > WORTH_A_LOOK or not is_outdone
            else:
                # The less alike two pictures are, the less their order may make up for it.
                lead = CLEAR_LEAD if distance > ALIKE else -CLEAR_LEAD
                fits = self._is_within(ALIKE, old, new) and distance + lead <= rival
            if fits:
                sure.append((old, new))
        # One pair that does not fit puts the order in doubt, so then only those count that are the best.
        if len(sure) < len(gap.olds):
            return [(old, new) for old, new in sure if self._is_best(old, new, ALIKE)]
        return sure

    def _clear_in(self, gap: Gap) -> list[tuple[str, str]]:
        return [(old, new) for old, new in gap.pairs() if self._is_best(old, new, NEAR)]

    def _is_best(self, old: str, new: str, limit: float) -> bool:
        distance = self.likeness.between(old, new)
        is_near = self._is_within(limit, old, new) and not self._is_copy(new)
        return is_near and distance + CLEAR_LEAD <= self._free_rival(old, new)

    def _undisturbed(self) -> set[str]:
        """The series in which no picture has moved, and either the paths or most pictures are the same."""
        pairing = self.pairing
        return {
            series
            for series, members in pairing.old.members.items()
            if all(pairing.pairs.get(path, path) == path for path in members)
            and (members == pairing.new.members.get(series) or not self._usual.get(series))
        }

    def _target(self, series: str) -> str | None:
        """Where the series is now. If none of it has been found, where most of its likeliest matches are."""
        pairing, likeness = self.pairing, self.likeness
        destination = pairing.destination(series)
        if series in pairing.new.members and (not destination or destination not in pairing.old.members):
            members = pairing.new.members[series]
            if any(pairing.is_free(p) or pairing.old.series[pairing.owners[p]] == series for p in members):
                return series
        if destination:
            return destination
        votes: Counter[str] = Counter()
        for old in pairing.old.members[series]:
            near = {
                new: far
                for new, far in likeness.from_old[old].items()
                if pairing.is_free(new) and self._is_within(ALIKE, old, new)
            }
            if near:
                votes[pairing.new.series[min(near, key=near.__getitem__)]] += 1
        best = max(votes, key=votes.__getitem__, default="")
        return best if 2 * votes[best] > len(pairing.old.members[series]) > 1 else None

    def _prefer_the_same_place(self) -> None:
        """Where one pose is drawn at several places on the canvas, the place tells more than the likeness.

        Otherwise a new frame that shows the pose elsewhere would win, only for being retouched less.
        """
        pairing, likeness = self.pairing, self.likeness
        displaced = displaced_pairs(pairing)
        likeness.measure((old, new) for old, others in displaced.items() for new in others[:_MOST_IN_PLACE])
        for old in filter(displaced.__contains__, pairing.old.position):
            others = [
                new for new in displaced[old] if pairing.is_free(new) and self._is_within(NEAR, old, new)
            ]
            in_order = [new for new in others if self._is_in_order(old, new)]
            if pairing.new_content[pairing.pairs[old]] == pairing.old_content[old]:
                # The very same pixels may have been moved by hand, unless their order speaks against it too.
                others = [] if self._is_in_order(old, pairing.pairs[old]) else in_order
            if others:
                pairing.pair(old, min(in_order or others, key=partial(likeness.between, old)))
                pairing.unsure.pop(old, None)

    def _is_in_order(self, old: str, new: str) -> bool:
        """Whether `new` comes after the pair of the picture before `old`, and before that of the next."""
        pairing = self.pairing
        for step in (-1, 1):
            neighbour = pairing.pairs.get(pairing.old.beside(old, step) or "")
            if neighbour and (pairing.new.position[neighbour] - pairing.new.position[new]) * step < 0:
                return False
        return True

    def _guess_the_rest(self) -> None:
        """Gives each picture that is left its best guess. A path that nobody claims keeps its annotations."""
        pairing = self.pairing
        for old in pairing.were_gone - pairing.pairs.keys():
            if pairing.is_free(old):
                pairing.pair(old, old)
        waiting = [path for path in pairing.waiting() if path in pairing.old_outlines]
        offered = set()
        for old, new in self._guesses(waiting):
            if old not in pairing.unsure and new not in offered and pairing.is_free(new):
                pairing.unsure[old] = new
                offered.add(new)
        shifted = {pairing.old.series[old] for old, new in pairing.pairs.items() if old != new}
        for old in filter(pairing.is_free, waiting):
            # Among frames that have moved, a path means less than another picture's guess at it.
            if pairing.old.series[old] not in shifted or old not in offered or pairing.unsure.get(old) == old:
                pairing.pair(old, old)
                pairing.unsure.setdefault(old, old)

    def _guesses(self, olds: list[str]) -> Iterator[tuple[str, str]]:
        """Possible pairs, best first: by looks, order, then path. One with a twin only gets its path."""
        lost = {old for old in olds if old not in self.pairing.twins}
        distances = ((far, old, new) for old in lost for new, far in self.likeness.from_old[old].items())
        yield from ((o, n) for far, o, n in sorted(distances) if far <= WORTH_A_LOOK and not self._is_copy(n))
        for gap in gaps_of(self.pairing, self._seeking(), self._target):
            if gap.is_in_step:
                yield from ((old, new) for old, new in zip(gap.olds, gap.news, strict=True) if old in lost)
        yield from ((old, old) for old in olds)
