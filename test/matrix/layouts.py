"""Where each element of a matrix lives, as (lane, element of the lane).

The rules are those that AMD's matrix instruction calculator prints, and for gfx1250 those of
AMD's rocjitsu. They go from a matrix's coordinates to registers, the opposite way to the specs.
"""

import re
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

FLOATS = {
    "f64": np.float64,
    "f32": np.float32,
    "xf32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "fp8": ml_dtypes.float8_e4m3fn,
    "bf8": ml_dtypes.float8_e5m2,
    "fnuz_fp8": ml_dtypes.float8_e4m3fnuz,
    "fnuz_bf8": ml_dtypes.float8_e5m2fnuz,
    "fp6": ml_dtypes.float6_e2m3fn,
    "bf6": ml_dtypes.float6_e3m2fn,
    "fp4": ml_dtypes.float4_e2m1fn,
}
F8F6F4 = ["fp8", "bf8", "fp6", "bf6", "fp4"]


def listed():
    lines = Path(__file__).with_name("instructions.txt").read_text().splitlines()
    return [tuple(line.split()) for line in lines if not line.startswith("#")]


def width(element):
    return int(re.search(r"\d+$", element).group())


@dataclass
class Shape:
    target: str
    name: str
    wave: int

    def __post_init__(self):
        pattern = r"v_(\w+)_([a-z]+\d+)(f32)?_(\d+)x(\d+)x(\d+)_?(?:\d+b_)?(\w+?)(?:_1k)?"
        self.family, self.result, wider_c, *sizes, inputs = re.fullmatch(
            pattern, self.name
        ).groups()
        self.rows, self.size, self.depth = map(int, sizes)
        self.addend = wider_c or self.result
        self.scaled = "scale" in self.family
        self.mixed = inputs == "f8f6f4"
        names = ["fp8"] if self.mixed else inputs.replace("f4", "fp4").split("_")
        if self.target == "gfx942":
            names = [f"fnuz_{name}" if name in ("fp8", "bf8") else name for name in names]
        self.a, self.b = names[0], names[-1]
        self.sparse = self.family in ("swmmac", "smfmac")
        self.cdna = "mfma" in self.family
        self.replicated = self.target.startswith("gfx11")
        named = re.search(r"_(\d+)b_", self.name)
        self.blocks = int(named.group(1)) if named else 1
        if self.target == "gfx90a":
            one_group = self.depth * width(self.a) <= 32 or (
                (self.depth == 4 and inputs == "f16") or "x4bf16_1k" in self.name
            )
            self.blocks = 64 // self.size if one_group else 1
            if self.name == "v_mfma_f64_4x4x4f64":
                self.blocks = 4

    def input_place(self, operand, block, i, k):
        """For a sparse A, `k` counts the elements that it keeps."""
        bits = width(getattr(self, operand))
        halved = self.sparse and operand == "a"
        depth = self.depth // 2 if halved else self.depth
        if self.replicated:
            return i, k
        if self.cdna:
            lanes = self.size * self.blocks
            each = depth * lanes // 64
            if each * bits == 256:
                half, k = divmod(k, depth // 2)
                return k // (each // 2) * lanes + i, half * each // 2 + k % (each // 2)
            return k // each * lanes + block * self.size + i, k % each
        if self.target == "gfx1250":
            run = {32: 2, 16: 8, 8: 16}.get(bits, 32) * (2 if self.sparse and not halved else 1)
            return k // run % 2 * 16 + i % 16, k // (2 * run) * run + k % run + i // 16 * depth // 2
        if bits == 16:
            run = depth // 4
            if self.wave == 32:
                return k // run % 2 * 16 + i, k // (2 * run) * run + k % run
            return k // run * 16 + i, k % run
        half, k = divmod(k, depth // 2)
        if self.wave == 32 or depth * bits == 64:
            return 16 * half + i, k
        return 16 * half + 32 * (k // (depth // 4)) + i, k % (depth // 4)

    def index_place(self, block, i, k):
        if self.target != "gfx1250":
            return self.input_place("a", block, i, k)
        half, k = divmod(k, self.depth // 4)
        return 16 * half + i, k

    def output_place(self, block, i, j):
        if self.replicated:
            return i % (self.wave // 16) * 16 + j, i // (self.wave // 16)
        if not self.cdna:
            if self.wave == 32:
                return i // 8 % 2 * 16 + j, i // 16 * 8 + i % 8
            return i // 4 % 2 * 32 + i // 8 * 16 + j, i % 4
        if self.result == "f64":
            return i % 4 * 16 + block * 4 + j, i // 4
        if self.size == 4:
            return 4 * block + j, i
        if self.size == 16:
            return i // 4 * 16 + j, 4 * block + i % 4
        return i // 4 % 2 * 32 + j, 16 * block + i // 8 * 4 + i % 4


SHAPES = [
    Shape(target, name, wave)
    for target, name in listed()
    for wave in ([64] if target.startswith("gfx9") else [32] if target == "gfx1250" else [32, 64])
]


def over(condition):
    shapes = [shape for shape in SHAPES if condition(shape)]
    return pytest.mark.parametrize("shape", shapes, ids=lambda s: f"{s.target}-{s.name}-{s.wave}")


def pack(codes, place, bits, wave):
    """Registers, as [register, lane], with `codes[index]` at `place(*index)`."""
    lanes, elements, codes = np.broadcast_arrays(*place(*np.indices(codes.shape)), codes)
    count = -(-(elements.max() + 1) * bits // 32)
    stream = np.zeros((wave, 32 * count), np.uint8)
    for bit in range(bits):
        stream[lanes, elements * bits + bit] = codes.astype(np.uint64) >> np.uint64(bit) & 1
    return np.packbits(stream, axis=1, bitorder="little").view(np.uint32).T.copy()
