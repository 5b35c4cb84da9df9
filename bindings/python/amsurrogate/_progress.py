"""Progress bars: tqdm's if it is installed, and otherwise a plain line."""
from __future__ import annotations

import importlib
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ._errors import OptionError

Report = Callable[[str, float], object]

QUIET_SECONDS = 1.0  # a call shorter than this shows no bar, unless it asks for one


class _PlainBar:
    """As much of tqdm's interface as is used here."""

    def __init__(self, desc: str) -> None:
        self.desc = desc
        self.n = 0.0

    def refresh(self) -> None:
        print(f"\r{self.desc:<16}{self.n:5.0%}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        print(f"\r{'':<32}\r", end="", file=sys.stderr, flush=True)


def _open_bar(stage: str) -> Any:
    try:
        tqdm = importlib.import_module("tqdm.auto").tqdm
    except ImportError:
        return _PlainBar(stage)
    return tqdm(desc=stage, total=1.0, leave=False, bar_format="{l_bar}{bar}| {elapsed}")


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


@contextmanager
def _drawing(delay: float) -> Iterator[Report]:
    start = time.monotonic() + delay
    bar = None

    def draw(stage: str, done: float) -> None:
        nonlocal bar
        if time.monotonic() >= start:
            bar = _open_bar(stage) if bar is None else bar
            bar.desc, bar.n = stage, done
            bar.refresh()

    try:
        yield draw
    finally:
        if bar is not None:
            bar.close()


@contextmanager
def reporting(progress: bool | Report | None) -> Iterator[Report]:
    """The function to tell of progress, for a value of the keyword `progress`."""
    if callable(progress):
        yield progress
    elif progress is True or (progress is None and _is_watched()):
        with _drawing(0 if progress else QUIET_SECONDS) as draw:
            yield draw
    elif progress is None or progress is False:
        yield lambda stage, done: None
    else:
        raise OptionError(
            f"option 'progress' must be True, False or a function(stage, done), not {progress!r}"
        )
