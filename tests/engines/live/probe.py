"""Runs the manual's game, and reports as studio.py describes."""

import io
import sys
import time
from pathlib import Path

import pygame

report, sys.stdout, sys.stderr = sys.stdout, io.StringIO(), io.StringIO()
game = {}


def flip():
    screen, box = game["screen"], game["hero"].marker("hurtbox")
    red, green, *_ = screen.get_at((125, 92))
    is_outlined = screen.get_at((int(box.left), int(box.y))) == pygame.Color("magenta")
    counts = sys.stdout.getvalue().count("hit"), sys.stderr.getvalue().count("hero.json: ")
    left = int(game["slime"].marker("hurtbox").left)
    print("pygame", left, red, green, int(is_outlined), *counts, file=report, flush=True)
    time.sleep(0.05)


pygame.display.flip = flip
try:
    exec(Path("game.py").read_text(encoding="utf-8"), game)
finally:
    sys.stderr = sys.__stderr__
