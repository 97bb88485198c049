"""AMD's instructions, with their pseudocode and operand types, read from tinygrad's wheel."""

import importlib
import re
from dataclasses import dataclass
from functools import cache

from .syntax import UnreadableError

TARGETS = {"rdna3": "gfx1151", "rdna4": "gfx1201", "cdna": "gfx950"}
ENCODINGS = re.compile(r"SOP[12CKP]|VOP([123C]|3P|3SD)|DS|GLOBAL")
MATRIX = re.compile(r"v_s?(wmma|mfma)")
ROLES = {"vsrc": "data0", "data": "data0", "vaddr": "addr"}


@dataclass(frozen=True)
class Operand:
    element: str
    width: int
    is_scalar: bool


@dataclass(frozen=True, eq=False)
class Instruction:
    generation: str
    name: str
    encoding: str
    opcode: int
    text: str
    operands: dict[str, Operand]


def table(generation, module):
    return importlib.import_module(f"tinygrad.runtime.autogen.amd.{generation}.{module}")


def operands_of(fields):
    return {
        ROLES.get(field, re.sub(r"^[sv]src", "src", field)): Operand(
            element=format.name.split("_")[-1].lower() if format else "b32",
            width=width,
            is_scalar=bool(re.match(r"OPR_(SDST|SREG|SSRC|EXEC)", kind.name)),
        )
        for field, (format, width, kind) in fields.items()
    }


@cache
def instructions(generation):
    """Each encoding of each ALU, LDS and global instruction that has pseudocode."""
    operands, found = table(generation, "operands").OPERANDS, []
    for op, text in table(generation, "str_pcode").PCODE.items():
        name = re.sub(r"_e(32|64)$", "", op.name.lower())
        encoding = type(op).__name__.removesuffix("Op").replace("VGLOBAL", "GLOBAL")
        if ENCODINGS.fullmatch(encoding) and not MATRIX.match(name):
            text, fields = re.sub(r"//.*", "", text), operands_of(operands.get(op, {}))
            found.append(Instruction(generation, name, encoding, op.value, text, fields))
    return found


@cache
def text_of(generation, name):
    """CDNA's pseudocode calls some instructions that only RDNA4 has."""
    for each in (*instructions(generation), *instructions("rdna4")):
        if each.name == name:
            return each.text
    raise UnreadableError(f"nothing defines {name}")
