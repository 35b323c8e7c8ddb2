"""Reading and writing a large `.sprat`, against splitting the same bytes and converting the numbers."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

from spritewright.core.formats.read_sheet import read_sheet
from tests.benchmarks.measure import Figure, best_of, ms
from tests.support.sprat_files import counted_strings, noted, planned

SPRITES = 10_000


def large_sheet():
    """Each sprite has a pivot, a rectangle, and a circle or a polygon."""
    number = random.Random(1).randrange
    lines = []
    for index in range(SPRITES):
        pivot = f"{number(64)} {number(64)}"
        rect = f"{index % 100 * 64} {index // 100 * 64} {number(8, 64)} {number(8, 64)}"
        trim = " ".join(str(number(8)) for _ in range(4))
        vertices = " ".join(str(number(64)) for _ in range(12))
        lines += [
            f"sprite 0 {rect} 0 {trim} {pivot} 0 0 0 0 0 0 0 3 <run_{index}> <hero/run_{index}.png> <>",
            f"marker 0 {pivot} 0 0 0 0 <pivot>",
            f"marker 2 {number(32)} {number(32)} 0 {number(32)} {number(32)} 0 <hitbox>",
            f"marker 3 0 0 0 0 0 6 {vertices} <blade>" if index % 2 else f"marker 1 {pivot} 9 0 0 0 <head>",
        ]
    for first in range(0, SPRITES, 10):
        lines.append(f"anim 10 0 0 -1 10 {' '.join(map(str, range(first, first + 10)))} <move_{first}>")
    counts = f"1 {SPRITES} {SPRITES // 10} {3 * SPRITES} {3 * SPRITES} {SPRITES}"
    header = ["sprat-raw 2", f"sheet 1 0 0 0 {counts} BYTES <> <>", "atlas 6400 6400 <atlas.png> <> <>"]
    return counted_strings("\n".join([*header, *lines, ""]))


def run():
    data = large_sheet()
    with TemporaryDirectory() as folder:
        path = Path(folder, "large.sprat")
        path.write_bytes(data)
        bare = best_of(9, lambda: [int(token) for token in data.split() if token.isdigit()])
        reading = best_of(9, lambda: read_sheet(path))
        yield Figure(
            "Read 10,000 sprites with 30,000 markers",
            f"{ms(reading)} ({reading / bare:.1f}×)",
            f"split and int: {ms(bare)}",
            "6×",
            reading <= 6 * bare,
        )
        edited = noted(read_sheet(path), "hero/run_5.png", pivot=(-1, -1))
        writing = best_of(3, lambda: planned(edited))
        yield Figure("Write them after an edit", ms(writing), target="1 s", met=writing < 1)
