"""Random sheets for the sprat formats. Wild ones hold what those formats cannot."""

from pathlib import Path

from hypothesis import strategies as st

from spritewright.core.model.animation import FLIPS, LOOPS, Animation, Frame
from spritewright.core.model.annotations import FILL_MODES, Annotations, NineSlice, Notes
from spritewright.core.model.atlas import Atlas, Page, Region, Sprite
from spritewright.core.model.markers import Circle, Point, Polygon, Rectangle
from spritewright.core.model.picture import FilePicture
from spritewright.core.model.sheet import Sheet

_PATHS = ["a.png", "hero/run 1.png", 'é "q"\\.png', "ui/p.9.png", "12", "#x"]
_NAMES = ["hit", "a b", 'q"\\', "剣", "alias"]
_WILD_NAMES = [*_NAMES, "", "pivot", "a\nb\rc", "\0", "\ud800"]


def _markers(wild):
    name = st.sampled_from(_WILD_NAMES if wild else _NAMES)
    number = st.sampled_from([0, 1, -3, 2.5, 2**24 + 1, -1e30]) if wild else st.integers(-9, 9)
    size = number if wild else st.integers(0, 9)
    vertices = st.lists(st.tuples(number, number), min_size=1, max_size=3).map(tuple)
    marker = st.one_of(
        st.builds(Point, name, number, number),
        st.builds(Circle, name, number, number, size),
        st.builds(Rectangle, name, number, number, size, size),
        st.builds(Polygon, name, vertices),
    )
    return st.lists(marker, max_size=3).map(tuple), st.none() | st.tuples(number, number)


@st.composite
def annotations(draw, paths, wild=False):
    markers, pivots = _markers(wild)
    inset, mode = st.integers(-1, 30) if wild else st.integers(0, 2), st.sampled_from(FILL_MODES)
    notes = st.builds(Notes, pivots, markers, st.none() | st.builds(NineSlice, *[inset] * 4, mode, mode))
    names = draw(st.lists(st.sampled_from(_WILD_NAMES if wild else _NAMES), max_size=4, unique=not wild))
    animations = []
    for index, name in enumerate(names):
        source = draw(st.sampled_from([None, *(other for other in names[:index] if other != name)]))
        frames = (
            ()
            if source is not None
            else tuple(map(Frame, draw(st.lists(st.sampled_from(paths), max_size=4))))
        )
        fps = draw(st.sampled_from([0.5, 8, 240] if wild else [8, 12]))
        flip = draw(st.sampled_from(FLIPS)) if wild or source else ""
        animations.append(Animation(name, frames, fps, draw(st.sampled_from(LOOPS)), flip, source))
    whole = Annotations({}, tuple(animations), draw(markers))
    return whole.with_notes({path: draw(notes) for path in paths})


@st.composite
def sheets(draw, wild=False):
    paths = draw(st.lists(st.sampled_from(_PATHS), min_size=1, max_size=4, unique=True))
    small = st.integers(0, 1)
    region = st.builds(
        Region, small, small, st.just(0), st.just(4), st.just(6), st.sampled_from([0, 90]), small, small
    )
    sprites = {path: Sprite(path, 8, 8, draw(region)) for path in paths}
    pages = tuple(Page(name, 16, 16, FilePicture(Path(name))) for name in ("p0.png", "p1.png"))
    scale = draw(st.sampled_from([1, 0.5, 0.3, 2] if wild else [1, 0.5]))
    return Sheet(Atlas(pages, sprites, scale), draw(annotations(paths, wild)))
