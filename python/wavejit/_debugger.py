"""A launch under the debugger."""

import ctypes
import json
from types import TracebackType
from typing import Any, NamedTuple

from ._errors import ArgumentError, InputError
from ._handle import Handle, Turns
from ._native import check, decode, encode, library
from ._watch import POLL, Watch


class Answer(NamedTuple):
    text: str  # As the command `wavejit debug` shows it.
    data: dict[str, Any]
    printed: str  # By the kernel, since the last answer.

    def __str__(self) -> str:
        return self.printed + self.text


def _number(text: str, type_name: str) -> int | float | None:
    if text == "?":
        return None
    is_float = type_name.startswith(("f", "bf")) and not text.startswith("0x")
    return float(text) if is_float else int(text, 0)


class Debugger:
    """From `Kernel.debug` or `Replay.debug`. It takes the commands of `wavejit debug`."""

    def __init__(self, handle: Handle, turns: Turns) -> None:
        self._handle: Handle | None = handle
        self._turns = turns

    def execute(self, command: str) -> Answer:
        """Raises `InputError` for a command that cannot be carried out, and can then go on."""
        if self._handle is None:
            raise InputError("the debugger is closed")
        watch = Watch()
        answer = ctypes.POINTER(ctypes.c_char_p)()
        poll = ctypes.c_void_p(POLL), ctypes.c_void_p(watch.context)
        call = self._handle.pointer, encode(command, "the command"), *poll, ctypes.byref(answer)
        try:
            check(self._turns.run(watch, library.wavejit_debugger_execute, *call))
            return Answer(decode(answer[0]), json.loads(answer[1]), decode(answer[2]))
        finally:
            library.wavejit_answer_destroy(answer)

    def read(self, expression: str) -> list[int | float | None]:
        """The numbers that `print` shows, with None for what cannot be read."""
        rows = self.execute(f"print {expression}").data["rows"]
        if len(rows) != 1:
            raise ArgumentError(f"{expression!r} has {len(rows)} parts; name one of them")
        return [_number(text, rows[0]["type"]) for text in rows[0]["values"]]

    def close(self) -> None:
        """Memory stays as the kernel has left it so far."""
        self._handle = None

    def __enter__(self) -> "Debugger":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        self.close()
