"""Results that GPUs gave: a W7900 (gfx1100), an R9700 (gfx1201) and an MI300X (gfx942).

The values and the seeds of their inputs were published with AMD's rocjitsu, in ROCm/rocm-systems.
"""

from types import SimpleNamespace

import numpy as np
import pytest

from .layouts import Shape
from .product import D, Product
from .running import step

C, INDEX = slice(16, 32), 32
INDEX_PAIRS = np.array([4, 8, 12, 9, 13, 14])


def seeded(state, wave, addends, factor=None):
    """v0 to v32, from a 32-bit xorshift. `factor` is a format's width and its first infinity."""
    words = np.zeros((33, wave), np.int64)
    for at in np.ndindex(words.shape):
        state ^= state << 13 & 0xFFFFFFFF
        state ^= state >> 17
        words[at] = state = state ^ state << 5 & 0xFFFFFFFF
    words[C] = np.array(addends)[words[C] >> 24 & 7]
    words[INDEX] = sum(INDEX_PAIRS[(words[INDEX] >> i & 15) % 6] << i for i in range(0, 32, 4))
    if factor:
        bits, limit = factor
        sign = 1 << bits - 1
        parts = {i: words[:16] >> i for i in range(0, 32, bits)}
        words[:16] = sum((x & sign | (x & sign - 1) % limit) << i for i, x in parts.items())
    return words


def integers(wave):
    addends = [0, 1, 0xFFFFFFFF, 0x7FFFFFFF, 1 << 31, 0x7FFFF000, 0x80001000, 0x12345678]
    return seeded(0x12056101, wave, addends)


def floats(bits, limit):
    addends = [0, 1, 1 << 31, 0x3F800001, 0xBF800001, 0x43800001, 0xC3800001, 0x80000001]
    return lambda wave: seeded(0x12056F10, wave, addends, (bits, limit))


def uniform(a, b, c=0, d=0, index=0xEEDDC988):
    return lambda wave: np.repeat([a, b, c, d, index], 8)[:33, None].repeat(wave, axis=1)


F16, FP8, BF8 = floats(16, 0x7C00), floats(8, 0x7F), floats(8, 0x7C)

# The instruction's two words, its inputs, and D's first words or those at the given places.
RDNA = {
    "iu8 saturates after each two": ("gfx1100", 32, 0xCC44C018, 0x7C421100, integers,
        [0x80003F12, 0xFFFFAAB0, 0x000016B9, 0xFFFF7231, 0x800025B4, 0x00007906, 0x1233D723,
         0x7FFFE382, 0x800048F1, 0x80007BDB, 0x80000693, 0xFFFF335A, 0xFFFFF11D, 0x7FFFE2EE]),
    "iu8 in wave64": ("gfx1201", 64, 0xCC44C018, 0x7C421100, integers,
        {0: 0x12335E33, 31: 0xBA94, 32: 0x7FFFB643, 63: 0xFFFFE324, 255: 0x80000000}),
    "iu4 in wave32": ("gfx1201", 32, 0xCC4AC018, 0x7C421100, integers,
        {0: 0x8000009F, 32: 0x8000003D, 63: 0x7FFFEFCD, 128: 0x80000F9D, 255: 0x7FFFFFFF}),
    "iu4 in wave64": ("gfx1201", 64, 0xCC4AC018, 0x7C421100, integers,
        {0: 0x1234560C, 31: 0x10B, 32: 0x7FFFFFCB, 63: 0xFFFFFFE1, 255: 0x80000FE8}),
    "sparse iu4": ("gfx1201", 32, 0xCC56C018, 0x7C821100, integers,
        {0: 0x1B, 1: 0x7FFFFFFF, 4: 0x8000107E, 14: 0x80000000, 63: 0x80000000, 191: 0x7FFFFFFF}),
    "fp8": ("gfx1201", 64, 0xCC464000, 0x1C421100, FP8,
        [0xC69085F6, 0xC74056E1, 0xC6680734, 0x4406F6C0, 0x45204C13, 0xC6A4DD9F, 0xC589B720,
         0x443FA944, 0xC77FC235, 0xC5E3756C, 0x473D2B0A, 0xC41BCD27, 0xC4BDC782, 0xC6200940]),
    "bf8": ("gfx1201", 32, 0xCC494008, 0x1C421100, BF8,
        [0x49D2FF7E, 0x4A48145D, 0x47441E06, 0xCB0D3AC1, 0xC5C85E40, 0xC8A83C0A, 0xC98CBE4D,
         0x4A51A57A, 0xC7A9702D, 0x4A275FF0, 0xC4C33E95, 0xC4BFB968, 0xCBEFFCD5, 0x473BA19D]),
    "sparse f16": ("gfx1201", 64, 0xCC50401D, 0x1C821100, F16,
        [0x4BABAEDF, 0xC99A6A3E, 0xCA32BE36, 0xCC681F72, 0xC9704CA9, 0x4622CF1E, 0x45A8BFEE,
         0x4C8540D1, 0x475F8357, 0xC934F0D1, 0x48AEF528, 0xC8242B91, 0xCCC20108, 0xC4130FED]),
    "the third index key": ("gfx1201", 64, 0xCC505018, 0x1C821100, F16,
        {0: 0xCC879066, 255: 0x47832038}),
    "f16 in high halves": ("gfx1100", 64, 0xCC426018, 0x1C421100, F16,
        {0: 0x7C000000, 1: 0xFC000001, 9: 0x68BD0001, 26: 0x76AE0001, 64: 0xF3990001,
         71: 0xEC150001, 98: 0xFA160001, 115: 0xE1F30001, 163: 0xDCF50001, 199: 0x64930001}),
    "a sparse B's sign goes by A's place": ("gfx1201", 32, 0xCC504A18, 0x1C821100,
        uniform(0xBC003C00, 0x42004000, d=0xBF000000), [0x422E0000]),
    "a sparse C is negated": ("gfx1201", 32, 0xCC524818, 0x9C821100,
        uniform(0x3C003C00, 0x40004000, d=0xB800B800), [0x50105010]),
    "and its magnitude comes first": ("gfx1201", 64, 0xCC504C18, 0x9C821100,
        uniform(0x3C003C00, 0x40004000, d=0xBF000000), [0x41FC0000]),
    "bf16 narrows at each step": ("gfx1201", 32, 0xCC534818, 0x1C821100,
        uniform(0x3F003F00, 0x3F003F00, d=0x43804380, index=0x44444444), [0x43804380]),
    "sparse fp8 by bf8": ("gfx1201", 32, 0xCC584018, 0x1C821100,
        uniform(0x013840B8, 0x407B3C01, d=0xBF000000), [0x48E01BB0]),
    "sparse fp8 in wave64": ("gfx1201", 64, 0xCC575818, 0x1C821100,
        uniform(0x013840B8, 0x407E3801, d=0xBF000000), [0x41784000]),
    "bf8 by fp8": ("gfx1201", 64, 0xCC484018, 0x1C421100,
        uniform(0x013C40BC, 0x407E3801, 0xBF000000), [0x44E0EFC1]),
    "an invalid bf8 product comes before a NaN in C": ("gfx1201", 32, 0xCC494018, 0x1C421100,
        uniform(0x7C7C7C7C, 0, 0xFFC54321), [0xFFC00A3D]),
    "fp8 ignores C's sign modifiers": ("gfx1201", 32, 0xCC464018, 0x9C421100,
        uniform(0x38383838, 0x38383838, 0x3F800000), [0x41880000]),
    "a denormal bf16 C is kept": ("gfx1201", 64, 0xCC434018, 0x1C421100,
        uniform(0, 0, 0x00010001), [0x00010001]),
    "an inline C of -1 is a NaN": ("gfx1201", 32, 0xCC404018, 0x1B061100,
        uniform(0, 0), [0xFFFFFFFF]),
    "WMMA ignores its selectors": ("gfx1201", 32, 0xCC420818, 0x0C421100,
        uniform(0x40003C00, 0x44004200, 0xC500C500), [0x55305530]),
    "dot4 of fp8": ("gfx1201", 32, 0xCC264018, 0x1C421100,
        uniform(0x83A6B55A, 0xF4B6245C, 0x378A3402), [0x43F09500]),
    "dot4 of fp8 by bf8": ("gfx1201", 32, 0xCC244018, 0x1C421100,
        uniform(0xFAA13C0C, 0x793A811C, 0x0A3BA790), [0xCB480001]),
    "dot4 of bf8": ("gfx1201", 32, 0xCC274018, 0x1C421100,
        uniform(0x8CE4E56E, 0x196C840A, 0xB45D9F7C), [0xCA7FFFFD]),
    "a tiny negative C is a unit of f16": ("gfx1201", 32, 0xD6660018, 0x04421100,
        uniform(0x3E006400, 0x3C003C00, 0x8001), [0x6401]),
    "but not on RDNA3": ("gfx1100", 32, 0xD6660018, 0x04421100,
        uniform(0x3E006400, 0x3C003C00, 0x8001), [0x6402]),
    "bf16 drops the low half": ("gfx1100", 32, 0xD6670018, 0x04421100,
        uniform(0x3FC0, 0x3F80, 0x4380), [0x4380]),
}  # fmt: skip


@pytest.mark.parametrize("name", RDNA)
def test_rdna(name):
    target, wave, first, second, inputs, wanted = RDNA[name]
    words = inputs(wave)
    if target == "gfx1100":
        words[:16] = np.tile(words[:16, :16], wave // 16)
    shape = SimpleNamespace(target=target, wave=wave)
    got = step(shape, f".long {first}, {second}", {0: words})[1][first & 255 :].ravel()
    wanted = wanted if isinstance(wanted, dict) else dict(enumerate(wanted))
    assert {place: hex(got[place]) for place in wanted} == {i: hex(x) for i, x in wanted.items()}


# A's row, B's column, C and D, each as an f32.
CDNA3 = [
    ("32x32x8_f16", """3e9c4000 3ed32000 3f694000 bd542000 3f116000 3f168000 be1a6000 bc804000
     bef46000 3ef6a000 bf5c0000 be816000 3f5c8000 3e93e000 bd13c000 3f36e000 bf0b5907 bf1bace5"""),
    ("32x32x8_f16", """bc904000 46878000 c6cbc000 4013c000 3bc3e000 40628000 3fbc0000 c6af6000
     babde000 454de000 bfa32000 3c846000 3a43c000 c05a8000 417dc000 bb4f2000 44331bb4 4c5a115c"""),
    ("16x16x16_f16", """3e9c4000 3ed32000 3f694000 bd542000 befe0000 3d448000 3c304000 bf15c000
     be408000 3f2ac000 bf094000 bebda000 bf692000 3f22c000 bf37e000 3f180000 3f23e000 3f470000
     3f1f2000 bf55c000 3f2c2000 3f57e000 be9a2000 3f4bc000 3d63c000 3f704000 3d920000 beefe000
     bed02000 be9de000 3f75c000 bed56000 3c9b7afc 3ebdb7ed"""),
    ("32x32x4_2b_f16", """c4800000 40400000 c4800000 3f400000
     c4800000 3f802000 44800000 3f802000 bf802000 402c0000"""),
    ("16x16x4_4b_f16", """bc904000 46878000 c6cbc000 4013c000
     c6fca000 45e4c000 4659a000 3a850000 a620c53a cd61566d"""),
    ("4x4x4_16b_f16", """3b474000 41fec000 3906c000 3f8c4000
     4032e000 bd192000 bc4b0000 bed48000 a6abbed2 bfd17fc4"""),
    ("4x4x4_16b_f16", """bf6ac000 3f2fe000 bea1e000 3ed5a000
     3f04c000 be5cc000 bef9a000 7fc00000 3f609759 ffc00000"""),
    ("32x32x8_bf16", """ce100000 35870000 a5cc0000 22940000 5cc40000 25620000 5bbc0000 d42f0000
     da5a0000 c2900000 2ffc0000 c3230000 37950000 cd350000 c3780000 dd640000 d91c35b7 721bdc1e"""),
    ("32x32x8_bf16", """3e990000 3d460000 bf160000 3f070000 bf2d0000 be5b0000 bf510000 bf6a0000
     bdc60000 3f600000 bea20000 3ecc0000 3f3d0000 3f530000 3ed30000 3f610000 be664a95 bfd0c463"""),
]  # fmt: skip


@pytest.mark.parametrize(("name", "text"), CDNA3, ids=[name for name, _ in CDNA3])
def test_cdna3(name, text):
    *values, wanted = (int(word, 16) for word in text.split())
    values = np.array(values, np.uint32).view(np.float32)
    p = Product(Shape("gfx942", f"v_mfma_f32_{name}", 64))
    p.a[:], p.b[:] = values[:-1].reshape(2, -1)
    p.c[:] = values[-1]
    got = step(p.shape, p.text(), p.registers("vvv", D))[1]
    assert (got[D : D + len(p.output_registers(p.c))] == wanted).all()
