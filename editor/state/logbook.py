"""Where unexpected errors are written down."""

import logging
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from spritewright.core.storage.home import own_folder


def log_path() -> Path:
    return own_folder("log") / "editor.log"


def start_logging() -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        handlers.append(
            RotatingFileHandler(
                log_path(),
                maxBytes=1 << 20,
                backupCount=1,
                encoding="utf-8",
                errors="backslashreplace",
                delay=True,
            )
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
