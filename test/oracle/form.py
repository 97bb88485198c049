"""An instruction with its fields chosen: its machine code, and what its operand names stand for."""

import re

from .run import (
    MODE,
    PC,
    SCC,
    Derived,
    LaneBit,
    LaneMask,
    Register,
    RoundingMode,
    Unobserved,
    fixed,
)
from .values import TRUTH, Integer

VCC, EXEC = 106, 126
SGPRS = {"src0": 8, "src1": 20, "src2": 32, "dst": 44, "carry": 56, "base": 60}
VGPRS = {"src0": 0, "src1": 32, "src2": 48, "dst": 64}
MEMORY_ROLES = {"addr": "src0", "data0": "src1", "data1": "src2"}
# Each lane has this many bytes of memory to itself.
SLOT = 1024
# Finds the texts that address lanes themselves, and so run once for the wave.
CROSS_LANE = re.compile(r"VGPR\[(?!laneId)")


def immediate(random):
    return random.choice([0, 1, 0x7FFF, 0x8000, 0xFFFF, *[random.getrandbits(16)] * 5])


class Form:
    def __init__(self, instruction, wave_size, random):
        self.instruction, self.wave_size = instruction, wave_size
        self.is_cdna = instruction.generation == "cdna"
        self.m0 = 124 if self.is_cdna else 125
        # Registers to fill, each with the type of its elements.
        self.inputs = []
        self.destination = None
        self.operands = self.wave_operands()
        encoding = instruction.encoding
        self.is_memory = encoding in ("DS", "GLOBAL")
        self.is_scalar = encoding.startswith("SOP")
        self.is_per_lane = not self.is_scalar and not CROSS_LANE.search(instruction.text)
        encode = self.memory if self.is_memory else self.scalar if self.is_scalar else self.vector
        self.words = encode(random)

    def wave_operands(self):
        size = self.wave_size

        def is_zero(register):
            return Derived(lambda run: TRUTH[run.load(("SGPR", register), size).n == 0])

        lane = Derived(lambda run: Integer(run.lane))
        return {
            "SCC": Register(*SCC, 1),
            "PC": Register(*PC, 64),
            "M0": Register("SGPR", self.m0, 32),
            "EXEC": Register("SGPR", EXEC, 64),
            "EXEC_LO": Register("SGPR", EXEC, 32),
            "EXECZ": is_zero(EXEC),
            "VCCZ": is_zero(VCC),
            "WAVE32": fixed(size == 32),
            "wave32": fixed(size == 32),
            "WAVE64": fixed(size == 64),
            "laneId": lane,
            "laneID": lane,
            "WAVE_MODE.IEEE": Derived(lambda run: TRUTH[run.word(MODE) >> 9 & 1]),
            "ROUND_MODE": RoundingMode(),
            "TRAPSTS.INVALID": Unobserved(),
        }

    def register(self, role, operand, *names):
        """Binds the names to the role's register, and gives its code as a source."""
        is_scalar = operand.is_scalar
        number = (SGPRS if is_scalar else VGPRS)[role]
        register = Register("SGPR" if is_scalar else "VGPR", number, -(-operand.width // 32) * 32)
        self.operands |= dict.fromkeys(names, register)
        self.inputs.append((register, operand.element))
        if role == "dst":
            self.destination = register
            self.operands |= dict.fromkeys(("DST", "VDST"), fixed(number))
        return number + 256 * (not is_scalar)

    def sources(self):
        codes = [0, 0, 0]
        for i in range(3):
            if operand := self.instruction.operands.get(f"src{i}"):
                codes[i] = self.register(f"src{i}", operand, f"S{i}")
                self.operands[f"SRC{i}"] = fixed(codes[i] & 255)
        return codes

    def literal(self, random):
        if not re.search(r"SIMM(16|32)", self.instruction.text):
            return []
        is_half = self.instruction.name.endswith("16")
        n = 0x3000 + random.getrandbits(13) if is_half else 0x3C000000 + random.getrandbits(27)
        self.operands |= dict.fromkeys(("SIMM16", "SIMM32"), fixed(n))
        return [n]

    def scalar(self, random):
        encoding, op = self.instruction.encoding, self.instruction.opcode
        a, b, _ = self.sources()
        operand = self.instruction.operands.get("sdst")
        d = self.register("dst", operand, "D0") if operand else 0
        if encoding == "SOP1":
            return [0xBE800000 | d << 16 | op << 8 | a]
        if encoding == "SOP2":
            return [0x80000000 | op << 23 | d << 16 | b << 8 | a, *self.literal(random)]
        if encoding == "SOPC":
            return [0xBF000000 | op << 16 | b << 8 | a]
        n = immediate(random)
        self.operands |= dict.fromkeys(("SIMM16", "S0", "S1"), fixed(n, 16))
        if encoding == "SOPP":
            return [0xBF800000 | op << 16 | n]
        if operand and "D0" not in self.instruction.text:
            self.operands["S0"] = self.destination
        return [0xB0000000 | op << 23 | d << 16 | n]

    def vector(self, random):
        encoding, op = self.instruction.encoding, self.instruction.opcode
        a, b, c = self.sources()
        d = self.vector_destination()
        if encoding.startswith("VOP3"):
            return self.long_vector(random, d, c << 18 | b << 9 | a)
        self.operands |= {"OPSEL": fixed(0, 4), "SDWA_SRC0_SEL": fixed(6, 3)}
        if encoding == "VOP2":
            return [op << 25 | d << 17 | (b & 255) << 9 | a, *self.literal(random)]
        if encoding == "VOP1":
            return [0x7E000000 | d << 17 | op << 9 | a]
        return [0x7C000000 | op << 17 | (b & 255) << 9 | a]

    def vector_destination(self):
        instruction = self.instruction
        operands, is_long = instruction.operands, instruction.encoding.startswith("VOP3")
        source = SGPRS["src2"] if "src2" in operands and operands["src2"].is_scalar else VCC
        carry = SGPRS["carry"] if is_long else VCC
        whole = re.search(r"VCC =", instruction.text)
        self.operands["VCC"] = LaneBit(carry) if whole else LaneMask(source, carry)
        self.operands["D1"] = LaneBit(carry)
        if instruction.name.startswith("v_cmp"):
            self.operands |= {"D0": LaneMask(carry, carry), "EXEC": LaneMask(EXEC, EXEC)}
            return carry if "D0" in instruction.text else EXEC
        self.is_per_lane &= not operands["vdst"].is_scalar
        return self.register("dst", operands["vdst"], "D0") & 255

    def modifier(self, random, name, width, default=0):
        """Random if the pseudocode says what the field does."""
        is_described = re.search(rf"\b{name}\b", self.instruction.text)
        n = random.getrandbits(width) if is_described else default
        self.operands[name] = self.operands[f"INST.{name}"] = fixed(n, width)
        return n

    def described_selectors(self):
        """The bits of OPSEL that the pseudocode reads."""
        found = re.findall(r"OPSEL(?:\.u\d)?\[(\d)(?: : (\d))?\]", self.instruction.text)
        return sum({1 << int(bit) for bits in found for bit in bits if bit}) or 7

    def long_vector(self, random, d, sources):
        encoding, op = self.instruction.encoding, self.instruction.opcode
        prefix = 0xD0000000 if self.is_cdna else 0xD4000000
        if encoding == "VOP3SD":
            return [prefix | op << 16 | SGPRS["carry"] << 8 | d, sources]
        select = self.modifier(random, "OPSEL", 4) & self.described_selectors()
        self.operands |= {"OPSEL": fixed(select, 4), "SDWA_SRC0_SEL": fixed(6, 3)}
        first = op << 16 | select << 11 | d
        if encoding == "VOP3":
            absolute, negate = self.modifier(random, "ABS", 3), self.modifier(random, "NEG", 3)
            scale = self.modifier(random, "OMOD", 2)
            return [prefix | first | absolute << 8, negate << 29 | scale << 27 | sources]
        high, negate = self.modifier(random, "OPSEL_HI", 3, 7), self.modifier(random, "NEG", 2)
        self.operands["S"] = Derived(
            lambda run: {i: self.operands[f"S{i}"].read(run) for i in range(3)}
        )
        prefix = 0xD3800000 if self.is_cdna else 0xCC000000
        return [prefix | first | high >> 2 << 14, negate << 29 | (high & 3) << 27 | sources]

    def memory(self, random):
        text, op = self.instruction.text, self.instruction.opcode
        operands = self.instruction.operands
        names = {"addr": ["ADDR_BASE"], "data0": ["DATA", "DATA0", "VDATA"], "data1": ["DATA2"]}
        address, a, b = (
            self.register(role, operands[field], *names[field]) & 255 if field in operands else 0
            for field, role in MEMORY_ROLES.items()
        )
        results = ["D0", "RETURN_DATA"] + ["VDATA"] * ("data0" not in operands)
        d = self.register("dst", operands["vdst"], *results) & 255 if "vdst" in operands else 0
        is_pair = "OFFSET1.u32" in text
        offset = random.choice([0x001, 0x100]) if is_pair else 16 * random.randrange(32)
        self.bind_address(address, a, offset)
        if self.instruction.encoding == "DS":
            first = 0xD8000000 | op << (17 if self.is_cdna else 18) | offset
            return [first, d << 24 | b << 16 | a << 8 | address]
        returns = "RETURN_DATA" in text
        if self.instruction.generation == "rdna4":
            first = 0xEE000000 | op << 14 | SGPRS["base"]
            return [first, a << 23 | returns << 20 | d, offset << 8 | address]
        flags = returns << 16 | 2 << 14 if self.is_cdna else 2 << 16 | returns << 14
        second = d << 24 | SGPRS["base"] << 16 | a << 8 | address
        return [0xDC000000 | op << 18 | flags | offset, second]

    def bind_address(self, address, data, offset):
        """Addresses count from the start of the memory. Most texts leave the offset implied."""
        base = Register("VGPR", address, 32)
        whole = Derived(lambda run: Integer(base.read(run).n + offset))
        self.operands |= {
            "ADDR": base if "OFFSET" in self.instruction.text else whole,
            "vgpr_a": base,
            "v_addr": whole,
            "SADDR": fixed(0),
            "SGPR_ADDR": fixed(0),
            "INST_OFFSET": fixed(offset),
            "IOFFSET": fixed(offset),
            "s_saddr": fixed(0),
            "offset": fixed(offset),
            "OFFSET": fixed(offset, 16),
            "OFFSET0": fixed(offset & 255, 8),
            "OFFSET1": fixed(offset >> 8, 8),
        }
        if not self.is_per_lane:
            self.operands |= {"ADDR": fixed(address), "DATA0": fixed(data)}
        self.offset = offset
