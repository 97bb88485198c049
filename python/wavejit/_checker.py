"""Checks, traces and profiles."""

import ctypes
import json
import os
from typing import Any

from ._errors import ArgumentError
from ._handle import Handle
from ._native import check, decode, encode, library

_CHECKS = {"race": 1, "wait": 2, "uninit": 4, "memory": 8}


class _Options(ctypes.Structure):
    _fields_ = (
        ("struct_size", ctypes.c_size_t),
        ("checks", ctypes.c_uint32),
        ("profiles", ctypes.c_uint32),
        ("trace_path", ctypes.c_char_p),
        ("trace_filter", ctypes.c_char_p),
        ("suppress_path", ctypes.c_char_p),
    )


class _Report(ctypes.Structure):
    _fields_ = (
        ("finding_count", ctypes.c_size_t),
        ("findings", ctypes.c_char_p),
        ("profile", ctypes.c_char_p),
        ("json", ctypes.c_char_p),
    )


class Checker:
    """Pass one to launches, then read what they showed. `checks` is as in "race,wait,uninit"."""

    def __init__(
        self,
        checks: str = "",
        *,
        profile: bool = False,
        trace: str | os.PathLike[str] | None = None,
        trace_filter: str = "",
        suppress: str | os.PathLike[str] | None = None,
    ) -> None:
        names = {name.strip() for name in checks.split(",")} - {""}
        if unknown := names - _CHECKS.keys():
            raise ArgumentError(f"{min(unknown)!r} is not race, wait, uninit or memory")
        path = None if trace is None else encode(os.fspath(trace), "the trace's path")
        bits, words = sum(_CHECKS[name] for name in names), encode(trace_filter, "the trace filter")
        known = None if suppress is None else encode(os.fspath(suppress), "the suppressions' path")
        options = _Options(ctypes.sizeof(_Options), bits, profile, path, words, known)
        self._handle = Handle("checker", library.wavejit_checker_create, ctypes.byref(options))

    def _read(self, field: str) -> str:
        report = ctypes.POINTER(_Report)()
        check(library.wavejit_checker_get_report(self._handle.pointer, ctypes.byref(report)))
        text = decode(getattr(report.contents, field))
        library.wavejit_checker_report_destroy(report)
        return text

    @property
    def findings(self) -> list[dict[str, Any]]:
        return list(json.loads(self._read("json"))["findings"])

    @property
    def profile(self) -> list[dict[str, Any]]:
        """A row for each instruction that ran."""
        return list(json.loads(self._read("json"))["profile"])

    @property
    def page(self) -> str:
        """The profile as HTML."""
        page = ctypes.POINTER(ctypes.c_char_p)()
        check(library.wavejit_checker_get_page(self._handle.pointer, ctypes.byref(page)))
        text = decode(page[0])
        library.wavejit_page_destroy(page)
        return text

    def __str__(self) -> str:
        return self._read("findings") + self._read("profile")
