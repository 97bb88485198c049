"""Random and edge-case registers."""

import re
from functools import cache

import numpy as np

from .floats import FORMATS
from .form import EXEC, SLOT, VCC, VGPRS

LIMITS = (0.5, 1, 1.5, 2, 2.5, 6, 255, 256, 448, 2**15, 57344, 65504, 2**16, 2**23, 2**31, 2**32)
POOL = 4096


def float_edges(format):
    unit = 1 << format.fraction_width
    centres = [0, unit, format.largest + 1, format.overflow | format.quiet]
    centres += [format.encode(float(x)) for x in LIMITS]
    # Zeros, infinities and NaNs have most of the rules, so they come more often.
    special = [0, 0, format.overflow, format.overflow + 1, format.overflow | format.quiet] * 6
    edges = [*special, *(n + step for n in centres for step in (-1, 0, 0, 1))]
    return [n % format.sign | sign for n in edges for sign in (0, format.sign)]


def integer_edges(width):
    powers = [1 << bit for bit in (0, 3, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63) if bit < width]
    return [sign * n + step for n in powers for sign in (1, -1) for step in (-1, 0, 1)]


@cache
def pool(element):
    """The width of an element, and values for it that are the same on every run."""
    random = np.random.default_rng(0)
    format = FORMATS.get(element)
    width = format.width if format else int(re.sub(r"\D", "", element) or 32)
    width = 32 if width == 24 or width > 64 else width
    noise = random.integers(0, 1 << width, (3, POOL // 8), np.uint64)
    if format:
        edges = float_edges(format)
        near_one = random.normal(size=POOL // 8) * 2.0 ** random.integers(-8, 9, POOL // 8)
        quarters = random.integers(-1200, 1200, POOL // 8) / 4
        tame = [format.encode(float(x)) for x in (*near_one, *quarters)]
    else:
        edges = integer_edges(width)
        # Short numbers, and bytes that are small enough to be counts and selectors.
        tame = [int(n) >> int(random.integers(width)) for n in noise[1]]
        tame += [int(n) & 0x0F0F0F0F0F1F0F0F for n in noise[2]]
    edges = [edges[i % len(edges)] for i in range(POOL // 2)]
    values = [*edges, *tame, *map(int, noise[0]), *map(int, noise[1])]
    return width, np.array([n % (1 << width) for n in values], np.uint64)


def draw(random, element, dwords, count):
    """`count` rows of `dwords` registers."""
    width, values = pool(element)
    shape = (count, -(-32 * dwords // width))
    picked = values[random.integers(POOL, size=shape)]
    fresh = random.integers(0, 1 << width, shape, np.uint64)
    picked = np.where(random.random(shape) < 0.125, fresh, picked)
    bits = picked[..., None] >> np.arange(width, dtype=np.uint64) & 1
    bits = bits.astype(np.uint8).reshape(count, -1)[:, : 32 * dwords]
    return np.packbits(bits, axis=1, bitorder="little").view("<u4")


def relate(random, rows, earlier):
    """Makes some rows equal to another operand's, or all but equal."""
    for other in earlier:
        if other.shape == rows.shape:
            choice = random.integers(24, size=len(rows))
            rows[choice < 4] = other[choice < 4]
            rows[choice == 0, 0] += 1
            rows[choice == 1, -1] ^= 0x80000000
    earlier.append(rows)


def lane_mask(random):
    a, b, c = random.integers(0, 1 << 32, (3, 2), np.uint32)
    return [a | b | c, a | b | c, ~(a & 0), a & b & c, a & 0, a * np.uint32([0, 1])][a[0] % 6]


def operand_rows(random, form, count):
    """For each of the form's inputs, `count` values."""
    earlier = []
    for register, element in form.inputs:
        relate(random, draw(random, element, register.width // 32, count), earlier)
    return earlier


def fill(random, form, state, rows, every_lane):
    """Sets what the instruction reads. `rows` has each operand's value in each lane."""
    sgprs, size = state["SGPR"], form.wave_size
    sgprs[VCC : VCC + 2], sgprs[EXEC : EXEC + 2] = lane_mask(random), lane_mask(random)
    if not form.is_scalar:
        sgprs[VCC : VCC + 2] = random.integers(0, 1 << 32, 2, np.uint32)
        sgprs[EXEC + 1] *= size == 64
    if form.is_per_lane:
        sgprs[EXEC : EXEC + size // 32] |= np.bitwise_or.reduce(
            random.integers(0, 1 << 32, (2, size // 32), np.uint32)
        )
    if every_lane:
        sgprs[EXEC : EXEC + size // 32] = 0xFFFFFFFF
    # Relative moves add these fields to register numbers.
    low, high = 2 * random.integers(4, size=2)
    sgprs[form.m0] = low | high << 16 if "[25 : 16]" in form.instruction.text else low * 2
    for (register, _), values in zip(form.inputs, rows, strict=True):
        span = slice(register.number, register.number + values.shape[1])
        if register.file == "VGPR":
            state["VGPR"][:, span] = values
        else:
            sgprs[span] = values[0]
    if form.is_memory and form.is_per_lane:
        fill_memory(random, form, state)


def fill_memory(random, form, state):
    slots = random.permutation(form.wave_size)
    state["VGPR"][:, VGPRS["src0"]] = slots * SLOT
    element = re.search(r"(bf16|[fiub](32|64)|f16)$|$", form.instruction.name)[0] or "b32"
    dwords = 2 if re.search(r"64$|x2$", form.instruction.name) else 1
    drawn = []
    for _ in range(3):
        relate(random, draw(random, element, dwords, form.wave_size), drawn)
    first = (slots * SLOT + form.offset) // 4
    state["MEM"][first[:, None] + np.arange(dwords)] = drawn[0]
    # A global compare-and-swap has its second value after the first.
    starts = (VGPRS["src1"], VGPRS["src1"] + dwords, VGPRS["src2"])
    for start, values in zip(starts, (*drawn[1:], drawn[2]), strict=True):
        state["VGPR"][:, start : start + dwords] = values
