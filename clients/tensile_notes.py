"""Repairs Debian's hipBLASLt code objects, which its own HIP runtime cannot load on any GPU.

They have a metadata note for each kernel, and the runtime reads one. No instruction is changed.
"""

import io
import struct
from pathlib import Path

import msgpack
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import NoteSection

from bench.harness.process import output_of
from clients.root import LIBRARIES, in_root, outside

_FOLDER = f"{LIBRARIES}/hipblaslt/library"
_NT_AMDGPU_METADATA = 32
_NOTE_HEADER = struct.Struct("<III8s")


def _note(kind: int, body: bytes) -> bytes:
    return _NOTE_HEADER.pack(7, len(body), kind, b"AMDGPU") + body + bytes(-len(body) % 4)


def merged(code: bytes) -> bytes:
    """Returns the code object with one note for all its kernels, in the space that they had."""
    section = ELFFile(io.BytesIO(code)).get_section_by_name(".note")
    if not isinstance(section, NoteSection):
        raise RuntimeError("a hipBLASLt code object has no notes")
    first, *others = (msgpack.unpackb(note["n_descdata"]) for note in section.iter_notes())
    if not others:
        return code
    for other in others:
        first["amdhsa.kernels"] += other["amdhsa.kernels"]
    start, size = section["sh_offset"], section["sh_size"]
    notes = _note(_NT_AMDGPU_METADATA, msgpack.packb(first))
    notes += _note(0, bytes(size - len(notes) - _NOTE_HEADER.size))
    return code[:start] + notes + code[start + size :]


def _repair(path: Path, target: str) -> None:
    with path.open("rb") as file:
        if file.read(4) == b"\x7fELF":  # Only a repaired one is not in a bundle.
            return
    name = f"{_FOLDER}/{path.name}"
    command = ["clang-offload-bundler-21", "--unbundle", "--type=o", f"--input={name}"]
    command += [f"--targets=hipv4-amdgcn-amd-amdhsa--{target}", f"--output={name}.partial"]
    output_of(in_root(command))
    partial = outside(f"{name}.partial")
    partial.write_bytes(merged(partial.read_bytes()))
    partial.replace(path)


def merge_all(target: str) -> None:
    for path in outside(_FOLDER).glob(f"TensileLibrary_*_{target}.co"):
        _repair(path, target)
