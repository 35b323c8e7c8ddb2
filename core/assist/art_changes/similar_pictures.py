"""Pairing pictures that were repainted, by how alike they are and by their place among their neighbours."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from statistics import median_high, median_low

from spritewright.core.assist.art_changes.equal_pictures import pair_equal_pictures
from spritewright.core.assist.art_changes.likeness import Likeness
from spritewright.core.assist.art_changes.pairing import Gap, Pairing, is_drawn, is_most
from spritewright.core.assist.art_changes.reading import Pictures
from spritewright.core.assist.art_changes.series import former_path
from spritewright.core.assist.art_changes.sketch import (
    ALIKE,
    CLEAR_LEAD,
    NEAR,
    SHAPE_LENGTH,
    is_clear,
    is_recoloured,
    silhouette,
)
from spritewright.core.model.records import Bounds, Content

WORTH_A_LOOK = 0.6
"""Up to this distance, a picture is a guess to show the author."""
USUAL_MARGIN = 1.3
"""If a whole series was reworked, a distance so many times the usual one still counts as near."""
_PLAIN_SHAPE_DIGITS = 8
_MOST_IN_PLACE = 20


def pair_similar_pictures(pairing: Pairing, pictures: Pictures) -> None:
    """Pairs what `pair_equal_pictures` has left, and notes a best guess where no match is clear."""
    has_free = len(pairing.owners) < len(pairing.new.series)
    if has_free and (len(pairing.pairs) < len(pairing.records) or _displaced_pairs(pairing)):
        _Search(pairing, pictures).run()


class _Search:
    """The search for repainted pictures, which tries the strongest evidence first."""

    def __init__(self, pairing: Pairing, pictures: Pictures) -> None:
        self.pairing, self.likeness, self._pictures = pairing, Likeness(pairing, pictures), pictures
        self._usual: dict[str, float] = {}
        self._known = set(filter(is_drawn, pairing.old_content.values()))

    def run(self) -> None:
        pairing = self.pairing
        self._pair_recoloured_in_place()
        for recognise in self._recoloured, self._enlarged_or_mirrored:
            recognised = recognise()
            pairing.certain |= recognised.keys()
            self._pair_recognised(recognised)
        self.likeness.measure_likely_pairs(list(pairing.waiting()))
        self._usual = self._usual_distances()
        self._pair_recognised(self._clearly_alike())
        while self._pair_in_gaps():
            pass
        self._prefer_the_same_place()
        self._guess_the_rest()
        self._doubt_the_unrecognised()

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
                if is_drawn(pairing.old_content.get(path))
            ]
            usual[series] = median_low(nearest) if len(nearest) > 2 else 0
        return usual

    def _is_within(self, limit: float, old: str, new: str) -> bool:
        usual = self._usual.get(self.pairing.old.series[old], 0) * USUAL_MARGIN
        return self.likeness.between(old, new) <= min(max(limit, usual), WORTH_A_LOOK)

    def _seeking(self) -> list[str]:
        """The waiting pictures, apart from those that were missing already."""
        return [path for path in self.pairing.waiting() if path not in self.pairing.lost]

    def _pair_recoloured_in_place(self) -> None:
        """Pairs each series that has only changed its colours, so that it is not taken for a twin of it."""
        pairing, free = self.pairing, self.likeness.free_records
        for series in dict.fromkeys(map(pairing.old.series.__getitem__, self._seeking())):
            members = [path for path in pairing.old.members[series] if path not in pairing.lost]
            changed = {path: pairing.records[path] for path in members if pairing.pairs.get(path) != path}
            if members != pairing.new.members.get(series) or any(
                path in pairing.pairs or path not in free or self._is_copy(path) for path in changed
            ):
                continue
            # Colours that merge change the pattern, but silhouettes that all differ are proof enough.
            are_distinct = (
                len({*map(silhouette, changed.values())}) == len({it.outline for it in changed.values()}) > 1
            )
            if all(
                silhouette(record) == silhouette(free[path])
                and (are_distinct or is_recoloured(record, free[path]))
                for path, record in changed.items()
            ):
                for path in changed:
                    pairing.pair(path, path)
                    pairing.certain.add(path)

    def _recoloured(self) -> dict[str, Content]:
        """The new pictures with the silhouette and the pattern of colours of just one missing picture."""
        pairing, likeness = self.pairing, self.likeness
        olds, news = defaultdict(set), defaultdict(list)
        for path, sketch in likeness.old_sketches.items():
            olds[pairing.old_content[path][:2], sketch[:SHAPE_LENGTH]].add(pairing.old_content[path])
        for path, sketch in likeness.new_sketches.items():
            if pairing.is_free(path) and not self._is_copy(path):
                news[pairing.new_content[path][:2], sketch[:SHAPE_LENGTH]].append(path)
        sought = {pairing.old_content[path] for path in pairing.waiting()}
        return {
            path: content
            for shape, (content, *others) in olds.items()
            if content in sought and not others
            if len({pairing.new_content[path] for path in news[shape]}) == 1
            for path in news[shape]
            # A filled rectangle of one colour, or of noise, has no shape to be known by elsewhere.
            if len(set(shape[1])) > _PLAIN_SHAPE_DIGITS or pairing.old_content.get(path) == content
        }

    def _enlarged_or_mirrored(self) -> dict[str, Content]:
        """The new pictures that are exactly such a form of a missing one.

        A lone one counts only in place or if it was missing, since a new frame may be the mirror
        image of one that was retouched.
        """
        pairing, recognised = self.pairing, {}
        sought = {pairing.old_content[path] for path in pairing.waiting()}
        for path in self.likeness.free_records if sought else ():
            is_open = pairing.is_free(path) and not self._is_copy(path)
            forms = self._pictures.earlier_forms(path) if is_open else {}
            if found := [it for it in forms if it in sought]:
                recognised[path] = (
                    pairing.old_content[path] if pairing.old_content.get(path) in found else found[0]
                )
                pairing.flips[path] = forms[recognised[path]][1]
        lost = {pairing.old_content[path] for path in pairing.lost}
        counts = Counter(pairing.new.series[path] for path in recognised)
        return {
            path: content
            for path, content in recognised.items()
            if pairing.old_content.get(path) == content
            or content in lost
            or is_most(counts[pairing.new.series[path]], pairing.new.members[pairing.new.series[path]])
        }

    def _clearly_alike(self) -> dict[str, Content]:
        """The new pictures that are near one old picture, where neither has a close rival."""
        pairing, likeness = self.pairing, self.likeness
        seeking: defaultdict[Content, list[str]] = defaultdict(list)
        for path in pairing.waiting():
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
                if pairing.new_content[new] in chosen and is_clear(distances[new], rival):
                    recognised[new] = content
        return recognised

    def _is_nearest(self, content: Content, new: str) -> bool:
        """Whether a free picture is near this old one, and clearly nearer than to any other."""
        pairing, distances = self.pairing, self.likeness.from_new[new].items()
        own, twin = min((far, old) for old, far in distances if pairing.old_content[old] == content)
        rival = min((far for old, far in distances if pairing.old_content[old] != content), default=math.inf)
        is_open = pairing.is_free(new) and not self._is_copy(new)
        return is_open and self._is_within(NEAR, twin, new) and is_clear(own, rival)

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

    def _pair_in_gaps(self) -> bool:
        """Pairs pictures by their order between paired neighbours, and returns whether it paired any."""
        pairing, likeness, before = self.pairing, self.likeness, len(self.pairing.pairs)
        gaps = list(pairing.gaps(self._seeking(), self._target))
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
        return not is_clear(distance, nearer)

    def _in_step(self, gap: Gap, is_undisturbed: bool) -> list[tuple[str, str]]:
        """The pairs that the order suggests, and that the looks do not speak against."""
        pairing, sure = self.pairing, []
        for old, new in zip(gap.olds, gap.news, strict=True):
            distance, rival = self.likeness.between(old, new), self._free_rival(old, new)
            is_equal = pairing.old_content.get(old) == pairing.new_content.get(new)
            if is_equal:
                fits = rival > NEAR
            elif self._is_copy(new):
                fits = False
            elif old == new and is_undisturbed:
                is_outdone = is_clear(rival, distance) if rival > ALIKE else rival + CLEAR_LEAD < distance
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
        members = pairing.old.members[series]
        return best if len(members) > 1 and is_most(votes[best], members) else None

    def _prefer_the_same_place(self) -> None:
        """Where one pose is drawn at several places on the canvas, the place tells more than the likeness.

        Otherwise a new frame that shows the pose elsewhere would win, only for being retouched less.
        """
        pairing, likeness = self.pairing, self.likeness
        displaced = _displaced_pairs(pairing)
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
        """Gives each picture that is left its best guess."""
        pairing, offered = self.pairing, set()
        for old, new in self._guesses(self._seeking()):
            if old not in pairing.unsure and new not in offered and pairing.is_free(new):
                pairing.unsure[old] = new
                offered.add(new)
        for old in pairing.lost:
            # The only guess at a picture that was missing already is its former path.
            if old not in pairing.pairs and pairing.is_free(new := former_path(old)) and new not in offered:
                pairing.pair(old, new)

    def _guesses(self, olds: list[str]) -> Iterator[tuple[str, str]]:
        """Possible pairs, best first: by looks, order, then path. A copied picture's is in its own series."""
        pairing, distances = self.pairing, self.likeness.from_old
        measured = [(far, path, new) for path in olds for new, far in distances[path].items()]
        for far, old, new in sorted(measured):
            is_at_home = old not in pairing.copies or pairing.new.series[new] == pairing.old.series[old]
            if far <= WORTH_A_LOOK and is_at_home and not self._is_copy(new):
                yield old, new
        for gap in pairing.gaps(olds, self._target):
            if gap.is_in_step:
                yield from zip(gap.olds, gap.news, strict=True)
        yield from ((old, old) for old in olds)

    def _doubt_the_unrecognised(self) -> None:
        """Order and likeness prove nothing if a picture was copied or missing, or its series is unknown."""
        pairing = self.pairing

        def distance(old: str) -> float:
            new = pairing.pairs.get(old)
            if new is None or old in pairing.unsure:
                return math.inf
            is_same = new in pairing.certain or pairing.new_content.get(new) == pairing.old_content[old]
            return 0 if is_same else self.likeness.between(old, new)

        def is_recognised(old: str) -> bool:
            return (
                old not in pairing.unsure
                and pairing.shown.get(pairing.pairs.get(old, "")) == pairing.old_content[old]
            )

        for old in pairing.pairs.keys() & {*pairing.copies, *pairing.lost}:
            if distance(old) > NEAR:
                pairing.unsure.setdefault(old, pairing.pairs[old])
        for series, members in pairing.old.members.items():
            present = [path for path in members if path not in pairing.lost]
            drawn = (path for path in present if is_drawn(pairing.old_content[path]))
            # Pictures that were each clearly the best match are proof together, however they were reworked.
            usual = median_high([0 if is_recognised(path) else distance(path) for path in drawn] or [0])
            is_gone = series not in pairing.new.members
            for old in present if usual > NEAR else ():
                new = pairing.unsure.get(old) or pairing.pairs.get(old)
                if new is None or pairing.new.series[new] == series or not (is_gone or distance(old)):
                    continue
                if usual <= ALIKE or (new == old and distance(old) > NEAR):
                    pairing.unsure[old] = new
                elif new != old and (is_gone or old not in pairing.unsure):
                    pairing.part(old)
                    pairing.unsure.pop(old, None)


def _displaced_pairs(pairing: Pairing) -> dict[str, list[str]]:
    """The old pictures whose pair lies elsewhere on the canvas, each with the free pictures in its place.

    The place allows for a shift of the whole series. Painting may move one edge of the art on each axis.
    """
    displaced = {}
    for series in {pairing.new.series[path] for path in pairing.new_outlines if pairing.is_free(path)}:
        outlines = ((path, pairing.new_outlines.get(path)) for path in pairing.new.members[series])
        news = {path: outline.bounds for path, outline in outlines if outline and outline.bounds}
        owners = ((path, pairing.old_outlines.get(pairing.owners.get(path, ""))) for path in news)
        olds = {path: outline.bounds for path, outline in owners if outline and outline.bounds}
        if not olds:
            continue
        shift = [median_low(news[path][edge] - old[edge] for path, old in olds.items()) for edge in range(4)]
        free = list(filter(pairing.is_free, news))
        for path, old in olds.items():
            if not _is_in_place(old, news[path], shift) and (
                others := [other for other in free if _is_in_place(old, news[other], shift)]
            ):
                displaced[pairing.owners[path]] = others
    return displaced


def _is_in_place(old: Bounds, new: Bounds, shift: list[int]) -> bool:
    left, top, right, bottom = (new[edge] - old[edge] == shift[edge] for edge in range(4))
    return (left or right) and (top or bottom)
