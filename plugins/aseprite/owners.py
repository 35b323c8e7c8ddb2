"""Sharing out tags or slices among the documents of one export, which does not say whose each is.

The only certainty is that they are listed document by document. Other evidence becomes a cost, and the
sharing with the least cost wins.
"""

from collections.abc import Callable

IMPOSSIBLE = 1000
"""The cost of what Aseprite would not have written."""
_EMPTY_DOCUMENT = 2


def share_out(
    items: int, documents: int, cost: Callable[[int, int], int], staying: Callable[[int], int]
) -> tuple[list[int], list[int]]:
    """The document of each item in the cheapest sharing, and the items for which another is as cheap.

    `cost` is that of giving an item to a document, and `staying` of giving it to the previous item's.
    """
    early, late = (_cheapest(items, documents, cost, staying, lean) for lean in (1, -1))
    return early, [item for item in range(items) if early[item] != late[item]]


def _cheapest(
    items: int, documents: int, cost: Callable[[int, int], int], staying: Callable[[int], int], lean: int
) -> list[int]:
    """The document of each item in a cheapest sharing. `lean` is 1 to settle ties early, and -1 late."""
    if not items:
        return []
    totals = [_EMPTY_DOCUMENT * document + cost(0, document) for document in range(documents)]
    origins = []
    for item in range(1, items):
        stay, steps = staying(item), []
        # The cheapest way to arrive from an earlier document, as its total and that document.
        arrivals: list[tuple[int, int]] = []
        for document, total in enumerate(totals):
            steps.append(min([*arrivals, (total + stay, lean * document)]))
            passing = [(before + _EMPTY_DOCUMENT, origin) for before, origin in arrivals]
            arrivals = [min([*passing, (total, lean * document)])]
        totals = [total + cost(item, document) for document, (total, _) in enumerate(steps)]
        origins.append([lean * origin for _, origin in steps])
    owners = [min(range(documents), key=lambda at: (totals[at] - _EMPTY_DOCUMENT * at, lean * at))]
    for origin_of in reversed(origins):
        owners.append(origin_of[owners[-1]])
    return owners[::-1]
