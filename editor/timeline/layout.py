"""Where things are on the timeline."""

from dataclasses import dataclass
from statistics import median

from spritewright.core.editing.markers import names_on
from spritewright.core.model.markers import Box
from spritewright.core.model.state import DocumentState
from spritewright.core.playback.clip import Clip
from spritewright.core.session.document.session import Session
from spritewright.editor.timeline.track import Track
from spritewright.editor.toolkit.look import px

GUTTER = 150
RULER = 20
STRIP = 60
LANE = 20
FRAME_WIDTH = 58


@dataclass(frozen=True)
class Layout:
    """The positions of the timeline's frames and lanes. `names` has the markers' names on each frame."""

    clip: Clip | None
    track: Track
    lanes: tuple[str, ...]
    names: list[set[str]]

    @property
    def paths(self) -> list[str]:
        return [frame.sprite for frame in self.clip.frames] if self.clip else []

    @property
    def height(self) -> float:
        return self.lane_top(len(self.lanes))

    def frame_box(self, position: int) -> Box:
        return self.track.edges[position], px(RULER), self.track.edges[position + 1], px(RULER) + px(STRIP)

    def lane_top(self, lane: int) -> float:
        return px(RULER) + px(STRIP) + px(3) + lane * px(LANE)

    def lane_at(self, y: float) -> str | None:
        lane = int((y - self.lane_top(0)) // px(LANE))
        return self.lanes[lane] if 0 <= lane < len(self.lanes) else None


def natural_scale(clip: Clip | None) -> float:
    """Pixels per millisecond at which a typical frame has room for its thumbnail."""
    return px(FRAME_WIDTH) / (median(clip.durations_ms) if clip and clip.frames else 100)


def lane_state(session: Session) -> DocumentState:
    """The state that the lanes show. It omits a drag, which would redraw them at every move."""
    return session.proposed or session.document.committed


def lay_out(session: Session, per_ms: float) -> Layout:
    clip, annotations = session.clip, lane_state(session).annotations
    paths = [frame.sprite for frame in clip.frames] if clip else []
    track = Track(clip.durations_ms if clip else (), px(GUTTER), per_ms, narrowest=px(12))
    names = [{marker.name for marker in annotations.notes(path).markers} for path in paths]
    return Layout(clip, track, tuple(names_on(annotations, paths)), names)
