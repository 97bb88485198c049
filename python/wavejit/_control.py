"""Watching and stopping a launch."""

import ctypes

from ._handle import Handle
from ._native import check, library


class Control:
    """Pass one to a launch, then use it from another thread."""

    def __init__(self) -> None:
        self._handle = Handle("control", library.wavejit_control_create)
        self.cancelled = False

    def cancel(self) -> None:
        """Makes the launch that has this control raise `Cancelled`, and any later one too."""
        self.cancelled = True
        check(library.wavejit_control_cancel(self._handle.pointer))

    @property
    def progress(self) -> tuple[int, int]:
        """The finished and total workgroups of the current or last launch."""
        finished, total = ctypes.c_uint64(), ctypes.c_uint64()
        get = library.wavejit_control_get_progress
        check(get(self._handle.pointer, ctypes.byref(finished), ctypes.byref(total)))
        return finished.value, total.value
