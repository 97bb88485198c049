"""Lets signal handlers and timeouts stop a call into the library."""

import ctypes
import math
import time
from collections.abc import Callable, Iterator

_poll = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.py_object)(next)
POLL = ctypes.cast(_poll, ctypes.c_void_p).value


def _polls(timeout: float | None, raised: list[BaseException]) -> Iterator[bool]:
    """Yields whether to cancel the call.

    Python runs pending signal handlers as soon as it is entered, and ctypes would discard what they
    raise. A generator, unlike a function, is entered inside its `try`.
    """
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    try:
        while True:
            yield time.monotonic() > deadline
    except GeneratorExit:
        return
    except BaseException as error:
        raised.append(error)
    yield True


class Watch:
    """Watches one call, whose options hold `POLL` and this `context`."""

    __slots__ = ("_polls", "_raised", "context")

    def __init__(self, timeout: float | None = None) -> None:
        self._raised: list[BaseException] = []
        self._polls = _polls(timeout, self._raised)
        self.context = id(self._polls)

    def call(self, function: Callable[..., int], *arguments: object) -> int:
        """Gives the function's status, or raises what a signal handler raised meanwhile."""
        next(self._polls)
        status = 0 if self._raised else function(*arguments)
        if self._raised:
            raise self._raised.pop()
        return status
