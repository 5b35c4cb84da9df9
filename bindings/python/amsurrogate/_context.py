"""Calls into the library: errors become exceptions, and long calls can be interrupted."""
from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from numbers import Integral
from typing import TypeVar

from ._errors import OptionError, error_of
from ._library import ContextHandle, Handle, ProgressFunction, decode, lib
from ._progress import Report, reporting

Action = Callable[..., int]
Made = TypeVar("Made", bound=Handle)

POLL_SECONDS = 0.1
GRACE_SECONDS = 0.5  # after which a cancelled call is left to stop by itself


class Context:
    """Serves one call of the package, so that threads never share one."""

    def __init__(self, threads: int | None = None, progress: bool | Report | None = None) -> None:
        self._progress = progress
        self._handle = ContextHandle()
        if lib.ams_context_new(self._handle.output):
            raise MemoryError
        if threads is not None:
            if not isinstance(threads, Integral) or threads < 0:
                raise OptionError(
                    f"option 'threads' must be a count, or 0 for every processor, not {threads!r}"
                )
            lib.ams_context_set_threads(self._handle, int(threads))

    def call(self, action: Action, *arguments: object) -> None:
        """Runs a brief action on this thread."""
        self._check(action(self._handle, *arguments))

    def make(self, output: type[Made], action: Action, *arguments: object) -> Made:
        """Runs an action that may be long, and returns its last argument."""
        made = output()
        self.run(action, *arguments, made.output)
        return made

    def run(self, action: Action, *arguments: object) -> None:
        """Runs an action that may be long. Python handles Ctrl-C only between its own steps, so
        the action gets a thread, and this one waits."""
        worker = _Worker(self._handle, action, arguments)
        with reporting(self._progress) as report:
            try:
                worker.start()
                worker.follow(report)
            except BaseException:
                lib.ams_context_cancel(self._handle)
                worker.finished.wait(GRACE_SECONDS)
                raise
        if worker.failure:
            raise worker.failure
        self._check(worker.status)

    def _check(self, status: int) -> None:
        if status:
            raise error_of(status, decode(lib.ams_context_message(self._handle)))


class _Worker(threading.Thread):
    """Holds the arguments until the action returns, even if the caller has left by then."""

    def __init__(self, context: ContextHandle, action: Action, arguments: tuple[object, ...]):
        super().__init__(name="amsurrogate")
        self._call = context, action, arguments
        self._news: deque[tuple[bytes, float]] = deque(maxlen=1)
        self.finished = threading.Event()
        self.status = 0
        self.failure: Exception | None = None

    def run(self) -> None:
        context, action, arguments = self._call
        news = self._news
        callback = ProgressFunction(lambda stage, done, _: news.append((stage, done)))
        lib.ams_context_set_progress(context, callback, None)
        try:
            self.status = action(context, *arguments)
        except Exception as failure:
            self.failure = failure
        finally:
            lib.ams_context_set_progress(context, None, None)
            self.finished.set()

    def follow(self, report: Report) -> None:
        """Waits for the action, and passes on its progress."""
        is_finished = False
        while not is_finished:
            is_finished = self.finished.wait(POLL_SECONDS)
            if self._news:
                stage, done = self._news.pop()
                report(decode(stage), done)
