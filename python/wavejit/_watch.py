"""Lets signal handlers and timeouts stop a call into the library, and passes on what it prints."""

import ctypes
import math
import time
from collections.abc import Callable, Iterator

_poll = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.py_object)(next)
POLL = ctypes.cast(_poll, ctypes.c_void_p).value
_note = ctypes.CFUNCTYPE(None, ctypes.py_object, ctypes.c_char_p)(list.append)
PRINT = ctypes.cast(_note, ctypes.c_void_p).value

Print = Callable[[str], object]


def _pass_on(printed: list[bytes], print_text: Print | None) -> None:
    text = b"".join(printed).decode(errors="backslashreplace")
    printed.clear()
    if print_text is None:
        print(text, end="", flush=True)
    else:
        print_text(text)


def _polls(
    deadline: float, raised: list[BaseException], printed: list[bytes], print_text: Print | None
) -> Iterator[bool]:
    """Yields whether to cancel the call.

    Python runs pending signal handlers as soon as it is entered, and ctypes would discard what they
    raise. A generator, unlike a function, is entered inside its `try`.
    """
    try:
        while True:
            if printed:
                _pass_on(printed, print_text)
            yield time.monotonic() > deadline
    except GeneratorExit:
        return
    except BaseException as error:
        raised.append(error)
    yield True


class Watch:
    """Watches calls whose options hold `POLL` and `PRINT` with these contexts, until one raises."""

    __slots__ = ("_polls", "_print", "_printed", "_raised", "context", "print_context")

    def __init__(self, timeout: float | None = None, print_text: Print | None = None) -> None:
        self._raised: list[BaseException] = []
        self._printed: list[bytes] = []
        self._print = print_text
        deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._polls = _polls(deadline, self._raised, self._printed, print_text)
        self.context, self.print_context = id(self._polls), id(self._printed)
        self.call(self._polls.__next__)

    def call(self, function: Callable[..., int], *arguments: object) -> int:
        """Gives the function's status, or raises what a signal handler raised meanwhile."""
        status = function(*arguments)
        if self._printed:
            _pass_on(self._printed, self._print)
        if self._raised:
            raise self._raised.pop()
        return status
