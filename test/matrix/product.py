"""One matrix instruction with random operands, and what NumPy makes of them."""

from functools import partial

import numpy as np

from .layouts import FLOATS, pack, width
from .running import launch, span, step

INDEX, SCALE_A, SCALE_B, A, B, C, D = 2, 4, 6, 8, 24, 40, 72


def encode(values, element):
    if element not in FLOATS:
        return values.astype(np.int64)
    typed = values.astype(FLOATS[element])
    return typed.view(f"u{typed.itemsize}")


def random_values(random, element, shape, signed=True):
    """Small floats whose sums are exact in any order, or integers of the whole range."""
    if element not in FLOATS:
        span = 1 << width(element)
        return (random.integers(0, span, shape) - signed * span // 2).astype(np.float64)
    values = random.integers(1, 25, shape) / 4 * random.choice([-1, 1], shape)
    return values.astype(FLOATS[element]).astype(np.float64)


class Product:
    """The matrices are [block, row, k], [block, column, k] and [block, row, column]."""

    def __init__(self, shape, signed=(True, True)):
        self.shape = shape
        self.random = random = np.random.default_rng(7)
        rows, columns = (shape.blocks, shape.rows), (shape.blocks, shape.size)
        kept = shape.depth // 2 if shape.sparse else shape.depth
        self.a = random_values(random, shape.a, (*rows, kept), signed[0])
        self.b = random_values(random, shape.b, (*columns, shape.depth), signed[1])
        self.c = random_values(random, shape.addend, (*rows, shape.size))
        order = random.random((*rows, max(kept // 2, 1), 4)).argsort()
        self.indices = np.sort(order[..., :2]).reshape(*rows, -1)
        self.index_set = 0
        self.high_half = False
        self.more = {}

    def met(self, b):
        """For each result, the elements of `b` that its row of A meets."""
        b = np.broadcast_to(b[:, None], (*self.c.shape, b.shape[-1]))
        if not self.shape.sparse:
            return b
        picked = np.arange(self.a.shape[-1]) // 2 * 4 + self.indices
        return np.take_along_axis(b, picked[:, :, None], axis=-1)

    def dot(self, a=None, b=None):
        a, b = self.a if a is None else a, self.met(self.b if b is None else b)
        with np.errstate(invalid="ignore"):
            return (a[:, :, None] * b).sum(axis=-1)

    def input_registers(self, operand):
        shape = self.shape
        element = getattr(shape, operand)
        codes = encode(getattr(self, operand), element)
        words = pack(codes, partial(shape.input_place, operand), width(element), shape.wave)
        return np.tile(words[:, :16], shape.wave // 16) if shape.replicated else words

    def index_bits(self):
        return 2 * len(self.input_registers("a")) * 32 // width(self.shape.a)

    def output_registers(self, values, element=None):
        shape = self.shape
        element = element or shape.result
        codes, bits = encode(values, element), width(element)
        if shape.replicated and bits == 16:
            codes, bits = codes.astype(np.uint32) << 16 * self.high_half, 32
        return pack(codes, shape.output_place, bits, shape.wave)

    def text(self, modifiers="", constant=None, files="vvv", d=D, a=A, b=B):
        shape = self.shape
        count = len(self.output_registers(self.c, shape.addend if shape.sparse else None))
        addend = span(files[2], C, len(self.output_registers(self.c, shape.addend)))
        third = (
            span("v", INDEX, -(-self.index_bits() // 32)) if shape.sparse else constant or addend
        )
        if shape.scaled:
            words = 2 if shape.family == "wmma_scale16" else 1
            third += f", {span('v', SCALE_A, words)}, {span('v', SCALE_B, words)}"
        a = span(files[0], a, len(self.input_registers("a")))
        b = span(files[1], b, len(self.input_registers("b")))
        return f"{shape.name} {span(files[2], d, count)}, {a}, {b}, {third} {modifiers}"

    def registers(self, files, d):
        """By their first number, from 256 for an accumulation register."""
        shape = self.shape
        a, b, c = (256 * (file == "a") for file in files)
        registers = {
            a + A: self.input_registers("a"),
            b + B: self.input_registers("b"),
            c + (d if shape.sparse else C): self.output_registers(self.c, shape.addend),
        }
        if shape.scaled:
            registers[SCALE_A] = np.full((4, shape.wave), 0x7F7F7F7F)
        if shape.sparse:
            words = pack(self.indices, shape.index_place, 2, shape.wave)
            registers[INDEX] = words << self.index_set * self.index_bits()
        return registers | self.more

    def check(self, expected, modifiers="", constant=None, files="vvv", d=D, lanes=None):
        """Steps the instruction, where only D may change, and then runs it in a tier 2 region.

        RDNA3's unit is wrong in the last bit even for small whole numbers, so this uses FMAs.
        """
        shape = self.shape
        text, registers = self.text(modifiers, constant, files, d), self.registers(files, d)
        wanted, got = step(shape, text, registers, lanes, "fast")
        words = self.output_registers(expected)
        first = d + 256 * (files[2] == "a")
        tile = slice(first, first + len(words))
        launched = launch(shape, text, registers, lanes, tile, matrix="fast")
        np.testing.assert_array_equal(launched, got[tile])
        if shape.replicated and width(shape.result) == 16:
            words |= wanted[tile] & (0xFFFF if self.high_half else 0xFFFF0000)
        wanted[tile] = words
        if shape.result == "f32":
            for rows in (got[tile], wanted[tile]):
                rows[np.isnan(rows.view(np.float32))] = 0x7FC00000
        np.testing.assert_array_equal(got, wanted)
