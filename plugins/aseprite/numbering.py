"""Tags and slice keys restated so that they count positions in the file.

Aseprite states them in the frame numbers of their own document. Those are the file's positions only in an
export of one whole document, not split by layer or tag, and with no frame skipped.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from spritewright.core import Problem, listed
from spritewright.plugins.aseprite.frame_names import Run, find_runs, has_word
from spritewright.plugins.aseprite.owners import IMPOSSIBLE, share_out
from spritewright.plugins.shared.aseprite.track import HIDDEN, is_empty, spans
from spritewright.plugins.shared.distinct_names import DistinctNames
from spritewright.plugins.shared.frame_json import Document

# Limits on the work: each tag, layer and slice is compared with every run, and with every frame.
_MOST_WEIGHINGS = 500_000
_MOST_COMPARISONS = 20_000_000


class _Place(Struct, frozen=True, gc=False):
    """A position in the file, the frame of its document that it shows, and the run that it is in."""

    position: int
    frame: int
    run: Run


class _Source(Struct, eq=False):
    """One of the documents that were exported. `layers` has one entry unless they were split."""

    title: str
    size: tuple[int, int]
    layers: dict[str, list[_Place]] = {}
    length: int = 0


class Renumbered(Struct, frozen=True):
    """The tags and slices of a file, with frames counted by their positions in it."""

    tags: list[Document]
    slices: list[Document]


def renumber(
    names: Sequence[str],
    sizes: Sequence[tuple[int, int]],
    meta: Document,
    keys_hold: bool,
    path: Path,
    warnings: list[Problem],
) -> Renumbered | None:
    """The tags and slices of `meta` restated, or None if they count positions already.

    `names` and `sizes` are those of the frames.
    """
    tags, slices = meta.get("frameTags", []), meta.get("slices", [])
    layers = _layer_names(meta)
    if not names:
        return None
    last = max((tag["to"] for tag in tags), default=-1)
    items, run_count = len(tags) + len(slices) + len(layers), len(find_runs(names, (), (), last))
    if items * run_count > _MOST_WEIGHINGS or items * len(names) > _MOST_COMPARISONS:
        if run_count > 1:
            message = (
                "the export is too large to work out whose its tags and slices are, so they may be wrong"
            )
            warnings.append(Problem(f"{message}; split it up", code="unknown-document", path=path))
        return None
    runs = find_runs(names, {tag["name"] for tag in tags}, layers, last)
    sources, tag_owners = _sources(runs, tags, sizes)
    longest = max(source.length for source in sources)
    places = [place for source in sources for layer in source.layers.values() for place in layer]
    if all(place.position == place.frame for place in places) or longest <= last < len(names):
        # In the second case a script, or a person, has already made the tags count through the file.
        return None
    doubts: list[str] = []
    absent: list[str] = []
    owners = _tag_owners(tags, sources, tag_owners, doubts)
    new_tags = list(_restated_tags(tags, owners, absent) if tags else _implied_tags(runs))
    new_slices = [
        _restated_slice(its, source, len(names), keys_hold)
        for its, source in zip(slices, _slice_owners(slices, sources, doubts), strict=True)
    ]
    if doubts:
        message = f"the export does not say which of its documents has {listed(doubts)}, so that is a guess"
        warnings.append(Problem(f"{message}; export each by itself", code="unknown-document", path=path))
    if absent:
        message = f"the export has no frames of these tags: {listed(absent)}"
        warnings.append(Problem(message, "note", "tag-absent", path))
    return Renumbered(new_tags, new_slices) if tags or slices or new_tags else None


def _layer_names(meta: Document) -> set[str]:
    layers = meta.get("layers")
    entries = layers if isinstance(layers, list) else []
    return {str(entry["name"]) for entry in entries if isinstance(entry, dict) and "name" in entry}


def _is_out_of_order(tags: Sequence[Document], at: int) -> bool:
    """Whether a tag cannot follow the one before it in the same document.

    A document lists its tags by first frame, and of those that start together the longest first.
    """
    return (tags[at]["from"], -tags[at]["to"]) < (tags[at - 1]["from"], -tags[at - 1]["to"])


def _sources(
    runs: Sequence[Run], tags: Sequence[Document], sizes: Sequence[tuple[int, int]]
) -> tuple[list[_Source], dict[int, _Source]]:
    """The documents, and by index those tags whose document is known because a run is named after them."""
    namesakes = defaultdict(list)
    for at, tag in enumerate(tags):
        namesakes[tag["name"]].append(at)
    # Names such as `{tag} {frame}` carry the frame's own number, and `{tag} {tagframe}` count from the tag.
    counts_from_tags = any(
        run.is_standard or all(run.numbers[0] < tags[at]["from"] for at in namesakes[run.tag])
        for run in runs
        if run.tag in namesakes
    )

    def start_of(at: int) -> int:
        return int(tags[at]["from"]) if counts_from_tags else 0

    sources: list[_Source] = []
    owners: dict[int, _Source] = {}
    latest = -1
    for run in runs:
        source = sources[-1] if sources and sources[-1].title == run.title else None
        fitting = [
            at for at in namesakes.get(run.tag, ()) if start_of(at) + run.numbers[-1] <= tags[at]["to"]
        ]
        free = [at for at in fitting if at not in owners and at > latest]
        own = [at for at in fitting if source and owners.get(at) is source]
        if free and own and _repeats(run, source, start_of(own[-1])):
            own = []
        index = next(iter(own[-1:] + free), None)
        if index is None:
            is_new = run.tag is None and _repeats(run, source, 0)
        else:
            # Without a title in the names, only the order of the tags shows where a document ends.
            is_new = not run.title and any(
                _is_out_of_order(tags, at) for at in range(max(latest, 0) + 1, index + 1)
            )
        if source is None or is_new:
            source = _Source(run.title, sizes[run.start])
            sources.append(source)
        offset = 0
        if index is not None:
            owners[index], latest, offset = source, max(latest, index), start_of(index)
        places = [_Place(at, offset + number, run) for at, number in enumerate(run.numbers, run.start)]
        source.layers.setdefault(run.layer, []).extend(places)
        source.length = max(source.length, places[-1].frame + 1)
    return sources, owners


def _repeats(run: Run, source: _Source | None, offset: int) -> bool:
    """Whether the document's layer has got as far as the run's first frame already."""
    places = source.layers.get(run.layer) if source else None
    return bool(places and places[-1].frame >= offset + run.numbers[0])


def _tag_owners(
    tags: Sequence[Document], sources: Sequence[_Source], known: dict[int, _Source], doubts: list[str]
) -> list[_Source]:
    def cost(at: int, document: int) -> int:
        tag, source = tags[at], sources[document]
        if at in known:
            return 0 if known[at] is source else 2 * IMPOSSIBLE
        # A tag can pass the end only where empty frames were skipped.
        overshoot = IMPOSSIBLE if tag["from"] >= source.length else 20 * (tag["to"] >= source.length)
        return overshoot - _likeness(tag["name"], source) - int(tag["to"] == source.length - 1)

    def staying(at: int) -> int:
        if _is_out_of_order(tags, at):
            return IMPOSSIBLE
        is_alike = tags[at]["name"] == tags[at - 1]["name"] or tags[at]["to"] == tags[at - 1]["to"]
        return 1 if is_alike else -3 * (tags[at]["from"] > 0)

    owners, unsure = share_out(len(tags), len(sources), cost, staying)
    doubts += (tags[at]["name"] for at in unsure)
    return [sources[document] for document in owners]


def _slice_owners(slices: Sequence[Document], sources: Sequence[_Source], doubts: list[str]) -> list[_Source]:
    def extent(keys: Sequence[Document]) -> tuple[int, int, int]:
        boxes = [key["bounds"] for key in keys]
        return (
            max((key.get("frame", 0) for key in keys), default=0),
            max((box["x"] + box["w"] for box in boxes), default=0),
            max((box["y"] + box["h"] for box in boxes), default=0),
        )

    extents = [extent(its.get("keys", ())) for its in slices]

    def cost(at: int, document: int) -> int:
        (frame, right, bottom), source = extents[at], sources[document]
        is_outside = right > source.size[0] or bottom > source.size[1]
        return 20 * (frame >= source.length) + 3 * is_outside - _likeness(slices[at]["name"], source)

    def staying(at: int) -> int:
        # Documents of one game tend to list the same slices, so the first name marks the start of another.
        return 5 * (slices[at]["name"] in (slices[0]["name"], slices[at - 1]["name"]))

    owners, unsure = share_out(len(slices), len(sources), cost, staying)
    doubts += (slices[at]["name"] for at in unsure)
    return [sources[document] for document in owners]


def _likeness(name: str, source: _Source) -> int:
    return 10 * has_word(name.casefold(), source.title.casefold())


def _restated_tags(
    tags: Sequence[Document], owners: Sequence[_Source], absent: list[str]
) -> Iterator[Document]:
    """Each tag once for each layer, counting positions.

    The first of a name keeps it, and the others add their layer or their document.
    """
    distinct, seen = DistinctNames(tag["name"] for tag in tags), set()
    for tag, source in zip(tags, owners, strict=True):
        stretches = {
            layer: found for layer, places in source.layers.items() if (found := _stretch(places, tag))
        }
        if not stretches:
            absent.append(tag["name"])
        title = source.title if tag["name"] in seen else ""
        for layer, stretch in stretches.items():
            name = tag["name"]
            if name in seen:
                origin = " ".join(filter(None, (title, layer)))
                name = distinct.take(f"{name} ({origin})" if origin else name)
            seen.add(tag["name"])
            yield tag | {"name": name, "from": stretch[0].position, "to": stretch[-1].position}


def _stretch(places: Sequence[_Place], tag: Document) -> list[_Place]:
    """The positions that show most of the tag's frames in order. Tags that overlap list frames twice."""
    stretches: list[list[_Place]] = []
    for place in places:
        if tag["from"] <= place.frame <= tag["to"]:
            last = stretches[-1][-1] if stretches else None
            if (
                last
                and last.position + 1 == place.position
                and (last.run is place.run or last.frame < place.frame)
            ):
                stretches[-1].append(place)
            else:
                stretches.append([place])
    return max(stretches, key=lambda its: (len(its), its[0].run.tag == tag["name"]), default=[])


def _implied_tags(runs: Sequence[Run]) -> Iterator[Document]:
    """Tags for a file that has none: one for each run of several frames."""
    distinct = DistinctNames()
    for run in runs if len(runs) > 1 else ():
        if len(run.numbers) > 1:
            name = distinct.take(run.tag or run.label or "frames")
            yield {
                "name": name,
                "from": run.start,
                "to": run.start + len(run.numbers) - 1,
                "direction": "forward",
            }


def _restated_slice(document: Document, source: _Source, length: int, keys_hold: bool) -> Document:
    in_force = spans(document, source.length, keys_hold)
    places = sorted((place.frame, place.position) for layer in source.layers.values() for place in layer)
    shown = {
        position: key
        for key, frames in in_force
        for _, position in places[bisect_left(places, (frames.start,)) : bisect_left(places, (frames.stop,))]
    }
    ends = keys_hold and not all(map(is_empty, document.get("keys", ())))
    keys = []
    for position, key in sorted(shown.items()):
        if not ends or shown.get(position - 1) is not key:
            keys.append(key | {"frame": position})
        if ends and position + 1 < length and position + 1 not in shown:
            keys.append({"frame": position + 1} | HIDDEN)
    return document | {"keys": keys}
