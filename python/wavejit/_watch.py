"""Lets signal handlers and timeouts stop a call into the library."""

import ctypes
import math
import time
from collections.abc import Callable, Iterator

_poll = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.py_object)(next)
POLL = ctypes.cast(_poll, ctypes.c_void_p).value


def _polls(deadline: float, raised: list[BaseException]) -> Iterator[bool]:
    """Yields whether to cancel the call.

    Python runs pending signal handlers as soon as it is entered, and ctypes would discard what they
    raise. A generator, unlike a function, is entered inside its `try`.
    """
    try:
        while True:
            yield time.monotonic() > deadline
    except GeneratorExit:
        return
    except BaseException as error:
        raised.append(error)
    yield True


class Watch:
    """Watches calls whose options hold `POLL` and this `context`, until one of them raises."""

    __slots__ = ("_polls", "_raised", "context")

    def __init__(self, timeout: float | None = None) -> None:
        self._raised: list[BaseException] = []
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._polls = _polls(deadline, self._raised)
        self.context = id(self._polls)
        self.call(self._polls.__next__)

    def call(self, function: Callable[..., int], *arguments: object) -> int:
        """Gives the function's status, or raises what a signal handler raised meanwhile."""
        status = function(*arguments)
        if self._raised:
            raise self._raised.pop()
        return status
