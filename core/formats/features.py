"""What a format can hold. Before writing, the core fits the sheet to the format's set and reports it."""

from enum import StrEnum


class Feature(StrEnum):
    """Something that a sheet can have. A format lists its own, so that a new one is reported as lost."""

    PIVOTS = "pivots"
    POINTS = "points"
    RECTANGLES = "rectangles"
    CIRCLES = "circles"
    POLYGONS = "polygons"
    FRACTIONS = "fractional coordinates"
    GLOBAL_MARKERS = "global markers"
    MARKER_VALUES = "marker values"
    NINE_SLICES = "nine-slices"
    FILL_MODES = "fill modes"
    ANIMATIONS = "animations"
    DURATIONS = "frame durations"
    """Without it, an animation gets one whole fps from 1 to 100, and repeats frames to hold them."""
    PLAY_ONCE = "play once"
    PINGPONG = "ping-pong"
    ALIASES = "animation aliases"
    FLIPS = "flips"
    FRAME_VALUES = "frame values"
    PAGES = "several pages"
    TRIM = "trim"
    TRIMMED_SLICES = "trimmed or rotated nine-slices"
    ROTATION_CW = "clockwise rotation"
    ROTATION_CCW = "counter-clockwise rotation"
    LAYERS = "layers"
    """Without it, every sprite has a `region` and no `layers`."""
    MAPS = "normal and collision maps"
