"""One matrix instruction with random operands, and what NumPy makes of them."""

from functools import cache, partial

import numpy as np
import wavejit

from .layouts import FLOATS, pack, width

A, B, C, D, INDEX, SCALE_A, SCALE_B = 8, 16, 32, 64, 4, 5, 6

KERNEL = """
.text
.globl k
.p2align 8
.type k,@function
k:
{body}
  s_endpgm
.size k, .-k
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr {registers}
  .amdhsa_next_free_sgpr 8
  .amdhsa_float_denorm_mode_32 3
  {setting}
.end_amdhsa_kernel
"""


@cache
def device(target):
    return wavejit.Device(target)


def assemble(target, wave, body):
    if target.startswith("gfx9"):
        registers, setting = 256, ".amdhsa_accum_offset 128"
    else:
        registers, setting = 128, f".amdhsa_wavefront_size32 {int(wave == 32)}"
    source = KERNEL.format(body=body, registers=registers, setting=setting)
    return device(target).assemble(source, wave_size=64 if wave == 64 else None).kernel()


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


def span(file, first, count):
    return f"{file}[{first}:{first + count - 1}]"


class Product:
    """The matrices are [block, row, k], [block, column, k] and [block, row, column]."""

    def __init__(self, shape, signed=(True, True)):
        self.shape = shape
        self.random = random = np.random.default_rng(7)
        rows = (shape.blocks, shape.size)
        kept = shape.depth // 2 if shape.sparse else shape.depth
        self.a = random_values(random, shape.a, (*rows, kept), signed[0])
        self.b = random_values(random, shape.b, (*rows, shape.depth), signed[1])
        self.c = random_values(random, shape.result, (*rows, shape.size))
        order = random.random((*rows, max(kept // 2, 1), 4)).argsort()
        self.indices = np.sort(order[..., :2]).reshape(*rows, -1)
        self.index_set = 0
        self.high_half = False
        self.more = {}

    def dot(self, a=None, b=None):
        a, b = self.a if a is None else a, self.b if b is None else b
        b = np.broadcast_to(b[:, None], (*self.c.shape, b.shape[-1]))
        if self.shape.sparse:
            picked = np.arange(a.shape[-1]) // 2 * 4 + self.indices
            b = np.take_along_axis(b, picked[:, :, None], axis=-1)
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

    def output_registers(self, values):
        shape = self.shape
        codes, bits = encode(values, shape.result), width(shape.result)
        if shape.replicated and bits == 16:
            codes, bits = codes.astype(np.uint32) << 16 * self.high_half, 32
        return pack(codes, shape.output_place, bits, shape.wave)

    def text(self, modifiers="", constant=None, files="vvv", d=D):
        shape = self.shape
        count = len(self.output_registers(self.c))
        third = f"v{INDEX}" if shape.sparse else constant or span(files[2], C, count)
        if shape.family == "mfma_scale":
            third += f", v{SCALE_A}, v{SCALE_B}"
        a = span(files[0], A, len(self.input_registers("a")))
        b = span(files[1], B, len(self.input_registers("b")))
        return f"{shape.name} {span(files[2], d, count)}, {a}, {b}, {third} {modifiers}"

    def check(self, expected, modifiers="", constant=None, files="vvv", d=D, lanes=None):
        """Compares every register, so that what is not D must stay as it was."""
        shape = self.shape
        kernel = assemble(shape.target, shape.wave, self.text(modifiers, constant, files, d))
        wave = kernel.wave(block=shape.wave)
        a, b, c = (256 * (file == "a") for file in files)
        registers = {
            a + A: self.input_registers("a"),
            b + B: self.input_registers("b"),
            c + (d if shape.sparse else C): self.output_registers(self.c),
            SCALE_A: np.full((2, shape.wave), 127),
            **self.more,
        }
        if shape.sparse:
            words = pack(self.indices, partial(shape.input_place, "a"), 2, shape.wave)
            registers[INDEX] = words << self.index_set * self.index_bits()
        for first, words in registers.items():
            wave.vgprs[first : first + len(words)] = words
        if lanes is not None:
            wave.exec = lanes
        wanted = wave.vgprs.copy()
        words = self.output_registers(expected)
        tile = slice(c + d, c + d + len(words))
        if shape.replicated and width(shape.result) == 16:
            words |= wanted[tile] & (0xFFFF if self.high_half else 0xFFFF0000)
        wanted[tile] = words
        wave.step()
        got = wave.vgprs.copy()
        if shape.result == "f32":
            for rows in (got[tile], wanted[tile]):
                rows[np.isnan(rows.view(np.float32))] = 0x7FC00000
        np.testing.assert_array_equal(got, wanted)
