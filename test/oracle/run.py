"""What one lane, or one wave for a scalar or cross-lane instruction, does under the pseudocode.

A state is a dict of dword arrays. A place is a key of it and then subscripts, as in
("VGPR", lane, register). Only in `load` and `store` does the subscript of "MEM" count bytes.
"""

from dataclasses import dataclass

from . import manual
from .floats import F16, F32, F64, NEAREST
from .values import Integer

SCC, MODE, PC = ("WAVE", 0), ("WAVE", 1), ("WAVE", 2)
KEEP_DENORMALS, DX10_CLAMP, IEEE = 0xF0, 0x100, 0x200


class Run:
    def __init__(self, form, state, lane):
        self.form, self.operands, self.state, self.lane = form, form.operands, state, lane
        self.written = {}
        # The bit of this lane in each mask that it writes, by the mask's first SGPR.
        self.mask_bits = {}
        self.forced_rounding = None
        # Set once arithmetic has made a NaN, whose sign and payload the pseudocode leaves open.
        self.nan_format = None
        self.unrounded = self.flushes = False
        self.addends = []

    def text_of(self, name):
        return manual.text_of(self.form.instruction.generation, name)

    @property
    def quiets(self):
        """Without IEEE mode a signaling NaN may pass, which the text does not follow."""
        return self.form.instruction.generation == "rdna4" or bool(self.word(MODE) & IEEE)

    def rounding(self, format):
        if self.forced_rounding is not None:
            return self.forced_rounding
        low = {F32: 0, F16: 2, F64: 2}.get(format)
        return NEAREST if low is None else self.word(MODE) >> low & 3

    def word(self, place):
        n = self.written.get(place)
        return self.state[place[0]].item(place[1:]) if n is None else n

    def words(self, place, width):
        """The dwords that hold `width` bits from `place`, their value and the first bit."""
        index, low = (place[-1] // 4, place[-1] % 4 * 8) if place[0] == "MEM" else (place[-1], 0)
        places = [(*place[:-1], index + i) for i in range((low + width + 31) // 32)]
        n = 0
        for each in reversed(places):
            n = n << 32 | self.word(each)
        return places, n, low

    def load(self, place, width):
        _, n, low = self.words(place, width)
        return Integer(n >> low & (1 << width) - 1, width)

    def store(self, place, width, value):
        places, n, low = self.words(place, width)
        mask = (1 << width) - 1 << low
        n = n & ~mask | value << low & mask
        for i, each in enumerate(places):
            self.written[each] = n >> 32 * i & 0xFFFFFFFF


# The classes below bind a name in the pseudocode to the state.


@dataclass
class Register:
    file: str
    number: int
    width: int

    def place(self, lane):
        return (self.file, lane, self.number) if self.file == "VGPR" else (self.file, self.number)

    def read(self, run):
        return run.load(self.place(run.lane), self.width)

    def write(self, run, value):
        run.store(self.place(run.lane), self.width, value.n)


@dataclass
class LaneMask:
    """Read from one SGPR and written to another, where each lane sets only its own bit."""

    source: int
    destination: int

    def read(self, run):
        return run.load(("SGPR", self.source), 64)

    def write(self, run, value):
        run.mask_bits[self.destination] = value.n >> run.lane & 1


@dataclass
class LaneBit:
    destination: int

    def read(self, run):
        return Integer(0, 1)

    def write(self, run, value):
        run.mask_bits[self.destination] = value.n & 1


class Derived:
    def __init__(self, read):
        self.read = read


def fixed(n, width=32):
    value = Integer(n, width)
    return Derived(lambda run: value)


class RoundingMode:
    def read(self, run):
        return Integer(run.forced_rounding)

    def write(self, run, value):
        run.forced_rounding = value.n


class Unobserved:
    def write(self, run, value):
        pass
