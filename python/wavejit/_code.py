"""Code objects that are on no device yet, and what their metadata says."""

import ctypes
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._errors import ArgumentError, InputError
from ._handle import Handle
from ._host import describe, view_of
from ._native import decode, encode, library
from ._scalars import Shape, sizes_of

ParameterKind = Literal["value", "buffer", "local", "opaque"]
_KINDS: tuple[ParameterKind, ...] = ("value", "buffer", "local", "opaque")
HiddenArguments = Literal["standard", "libclc"] | None
_LAYOUTS = (None, "standard", "libclc")
_CODE_OBJECT, _ASSEMBLY, _OPENCL = range(3)


@dataclass(frozen=True)
class Parameter:
    name: str  # Empty if the metadata has none, and likewise `type`.
    type: str
    kind: ParameterKind
    offset: int
    size: int
    element: str = ""  # NumPy's name for its numbers, or for those that it points at, if known.
    lanes: int = 1


@dataclass(frozen=True)
class KernelInfo:
    name: str
    parameters: tuple[Parameter, ...] | None  # None for code without metadata.
    wave_size: int
    vgprs: int
    sgprs: int
    lds_bytes: int
    scratch_bytes: int  # For each lane.
    kernarg_bytes: int
    max_block_size: int
    required_block: tuple[int, int, int] | None
    obstacle: str = ""  # Why every launch will be refused, if it will.
    required_cluster: tuple[int, int, int] | None = None  # In workgroups.


def read_kernel_info(raw: Any) -> KernelInfo:
    parameters = tuple(
        Parameter(
            decode(p.name),
            decode(p.type),
            _KINDS[p.kind],
            p.offset,
            p.size,
            decode(p.element),
            p.lanes,
        )
        for p in (raw.parameters[i].contents for i in range(raw.parameter_count))
    )
    return KernelInfo(
        name=decode(raw.name),
        parameters=parameters if raw.declares_parameters else None,
        wave_size=raw.wave_size,
        vgprs=raw.vgprs,
        sgprs=raw.sgprs,
        lds_bytes=raw.lds_bytes,
        scratch_bytes=raw.scratch_bytes,
        kernarg_bytes=raw.kernarg_bytes,
        max_block_size=raw.max_block_size,
        required_block=tuple(raw.required_block) if any(raw.required_block) else None,
        obstacle=decode(raw.obstacle),
        required_cluster=tuple(raw.required_cluster) if any(raw.required_cluster) else None,
    )


def _options(
    target: str | None,
    hidden_arguments: HiddenArguments,
    wave_size: int | None = None,
    options: Sequence[str] = (),
) -> Any:
    if hidden_arguments not in _LAYOUTS:
        raise InputError(
            f"hidden_arguments must be 'standard' or 'libclc', not {hidden_arguments!r}"
        )
    if wave_size not in (None, 32, 64):
        raise InputError(f"wave_size must be 32 or 64, not {wave_size!r}")
    if isinstance(options, str):
        raise ArgumentError(f"options must be a list, such as {options.split()}")
    words = [encode(option, "an option") for option in options]
    return ctypes.byref(
        _native.CodeOptions(
            struct_size=ctypes.sizeof(_native.CodeOptions),
            target=None if target is None else encode(target, "the target"),
            wave_size=wave_size or 0,
            clang_option_count=len(words),
            clang_options=(ctypes.c_char_p * len(words))(*words),
            hidden_arguments=_LAYOUTS.index(hidden_arguments),
        )
    )


class Code:
    """A code object. Build it once and load it on any number of devices of its target."""

    def __init__(self, create: Any, *arguments: object) -> None:
        self._handle = Handle("code", create, *arguments)
        info = _native.query(_native.CodeInfo, library.wavejit_code_get_info, self._handle.pointer)
        kernels = (read_kernel_info(info.kernels[i].contents) for i in range(info.kernel_count))
        variables = (info.globals[i].contents for i in range(info.global_count))
        self.target = decode(info.target)
        self.kernels = {kernel.name: kernel for kernel in kernels}
        self.global_sizes: dict[str, int] = {decode(each.name): each.size for each in variables}

    @classmethod
    def from_file(
        cls,
        path: str | os.PathLike[str],
        target: str | None = None,
        *,
        wave_size: int | None = None,
        options: Sequence[str] = (),
        hidden_arguments: HiddenArguments = None,
    ) -> "Code":
        """Reads a code object, assembly (.s) or OpenCL C (.cl). `options` go to Clang."""
        if not isinstance(path, str | os.PathLike):
            raise ArgumentError(f"expected a path, but got {describe(path)}")
        name = os.fsdecode(path)
        if "\n" in name and not os.path.exists(name):
            raise InputError("expected a path, but got source text: use compile() or assemble()")
        settings = _options(target, hidden_arguments, wave_size, options)
        return cls(library.wavejit_code_from_file, encode(name, "the path"), settings)

    @classmethod
    def from_bytes(
        cls,
        data: bytes | bytearray | memoryview,
        target: str | None = None,
        *,
        hidden_arguments: HiddenArguments = None,
    ) -> "Code":
        """Reads a code object."""
        return cls._from_memory(data, _CODE_OBJECT, _options(target, hidden_arguments))

    @classmethod
    def assemble(
        cls,
        source: str | bytes,
        target: str | None = None,
        *,
        wave_size: int | None = None,
        hidden_arguments: HiddenArguments = None,
    ) -> "Code":
        """Assembles kernels, each with its .amdhsa_kernel block."""
        return cls._from_source(source, _ASSEMBLY, _options(target, hidden_arguments, wave_size))

    @classmethod
    def compile(
        cls,
        source: str | bytes,
        target: str | None = None,
        *,
        wave_size: int | None = None,
        options: Sequence[str] = (),
        hidden_arguments: HiddenArguments = None,
    ) -> "Code":
        """Compiles OpenCL C. `options`, such as "-DN=4", go to Clang."""
        return cls._from_source(
            source, _OPENCL, _options(target, hidden_arguments, wave_size, options)
        )

    @classmethod
    def _from_source(cls, source: str | bytes, language: int, settings: Any) -> "Code":
        data = source.encode(errors="surrogateescape") if isinstance(source, str) else source
        return cls._from_memory(data, language, settings)

    @classmethod
    def _from_memory(cls, data: object, language: int, settings: Any) -> "Code":
        content = view_of(data, "bytes" if language == _CODE_OBJECT else "source text").tobytes()
        size = ctypes.c_size_t(len(content))
        return cls(library.wavejit_code_from_bytes, content, size, language, settings)

    def disassemble(self, function: str | None = None) -> dict[int, str]:
        """The instructions of a kernel or function, by their offset from its start."""
        name = None if function is None else encode(function, "the function's name")
        if name is None:
            find = library.wavejit_code_find_kernel
            name = _native.query(_native.KernelInfo, find, self._handle.pointer, None).name
        listing = _native.query(
            _native.Listing, library.wavejit_listing_from_code, self._handle.pointer, name
        )
        instructions = (listing.instructions[i].contents for i in range(listing.count))
        text = {each.offset: decode(each.text) for each in instructions}
        library.wavejit_listing_destroy(ctypes.byref(listing))
        return text

    def explain(
        self, kernel: str | None = None, block: Shape | None = None
    ) -> list[tuple[str, str]]:
        """The name and text of each stage of tier 2: wave IR after each pass, then assembly."""
        name = None if kernel is None else encode(kernel, "the kernel's name")
        sizes = None if block is None else (ctypes.c_uint32 * 3)(*sizes_of(block, "block")[1:])
        made = _native.query(
            _native.Stages, library.wavejit_code_explain, self._handle.pointer, name, sizes
        )
        stages = (made.stages[i].contents for i in range(made.count))
        texts = [(decode(each.name), decode(each.text)) for each in stages]
        library.wavejit_stages_destroy(ctypes.byref(made))
        return texts

    def __repr__(self) -> str:
        return f"<wavejit.Code for {self.target}: {', '.join(self.kernels)}>"
