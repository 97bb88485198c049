"""Ownership of the library's handles, and the turns that threads take on a device."""

import ctypes
import os
import threading
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, NoReturn

from ._errors import InputError
from ._native import check, library
from ._watch import Watch


class Turns:
    """Lets one thread at a time into a device.

    The library has a lock too, but Ctrl-C cannot end a wait for that one. The garbage collector
    must not wait at all, so a handle that dies during a launch is destroyed after it.
    """

    def __init__(self) -> None:
        # Reentrant, so that `with` alone takes it and no KeyboardInterrupt can leave it held.
        self.lock = threading.RLock()
        self.running = False
        self.dead: deque[tuple[Any, ctypes.c_void_p, object]] = deque()
        _all_turns.add(self)

    def check_idle(self) -> None:
        """Call with the lock held."""
        if self.running:
            raise InputError("a signal handler cannot use the device whose launch it interrupted")

    def run(self, watch: Watch, function: Callable[..., int], *arguments: object) -> int:
        """Takes a turn for a call during which signal handlers may run."""
        with self.lock:
            self.check_idle()
            try:
                self.running = True
                return watch.call(function, *arguments)
            finally:
                self.running = False
                if self.dead:
                    self.destroy_dead()

    def destroy_dead(self) -> None:
        if not self.lock.acquire(blocking=False):
            return
        try:
            while self.dead and not self.running:
                destroy, pointer, _needed = self.dead.popleft()
                destroy(pointer)
        finally:
            self.lock.release()


_all_turns: "weakref.WeakSet[Turns]" = weakref.WeakSet()


def _forget_other_threads() -> None:
    for turns in _all_turns:
        turns.lock = threading.RLock()
        turns.running = False


os.register_at_fork(after_in_child=_forget_other_threads)


class Handle:
    """A wavejit_`kind`, destroyed with its last reference. It keeps `needs` alive until then."""

    def __init__(
        self,
        kind: str,
        create: Any,
        *arguments: object,
        turns: Turns | None = None,
        needs: object = None,
    ) -> None:
        self.kind = kind
        self.pointer = ctypes.c_void_p()
        self._destroy = getattr(library, f"wavejit_{kind}_destroy")
        self._turns = turns
        self._needs = needs
        check(create(*arguments, ctypes.byref(self.pointer)))

    def __del__(self) -> None:
        if self._turns is None:
            self._destroy(self.pointer)
        else:
            self._turns.dead.append((self._destroy, self.pointer, self._needs))
            self._turns.destroy_dead()

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "wavejit's objects cannot be pickled or copied: load the code in the other process,"
            " or let it inherit them by fork"
        )
