"""Random assembly: the instruction cases' arithmetic, among memory accesses and control flow.

Arithmetic works on v0 to v31 and s8 to s31. The rest is reserved:
  s[0:1]  memory, whose second half takes the results
  s2      the first index of the workgroup, which every fourth one repeats
  s[4:7]  a descriptor of the first half
  s40...  saved masks and loop counters
  v40     the work-item's index, v41 an address that loops advance, v[42:43] a temporary
  v44     a checksum
"""

import random
import re
import subprocess
from functools import cache
from pathlib import Path

from matrix.layouts import Shape, listed
from matrix.product import Product

from bench.harness.assembly import kernel_source
from bench.harness.clang import CLANG

HALF_BYTES = 1 << 16
GRIDS = [(3, 128), (3, 128), (3, 90), (36, 100), (35, 24), (40, 1), (40, 64)]
CASES = Path(__file__).parents[1] / "instructions"
NOT_ARITHMETIC = re.compile(
    "branch|pc_|call|trap|endpgm|sendmsg|sleep|barrier|time|clock|cycles|load|store|atomic|cache|"
    "[gs]etreg|movrel|swaprel|gpr_idx|vgpr_msb|rfe|halt|kill|skip|code_end|illegal|alloc|mfma|mma|"
    r"interp|fork|join|wait|ttmp|src_|\ba\[|\ba\d|lds_direct"
)
REGISTER = re.compile(r"\b([sv])(?:(\d+)|\[(\d+):(\d+)\])")
LOADS = {1: "ubyte", 2: "sshort", 4: "dword", 8: "dwordx2", 12: "dwordx3", 16: "dwordx4"}
STORES = LOADS | {1: "byte", 2: "short"}


def assemblable(lines, target):
    """Leaves out the lines that LLVM refuses for the target."""
    command = [CLANG, "-target", "amdgcn-amd-amdhsa", f"-mcpu={target.processor}", "-c"]
    command += ["-mwavefrontsize64"] * (target.wave_size == 64)
    command += ["-x", "assembler", "-", "-o", "-"]
    done = subprocess.run(command, input="\n".join(lines).encode(), capture_output=True)
    refused = {int(n) for n in re.findall(rb"<stdin>:(\d+):\d+: error", done.stderr)}
    return [line for number, line in enumerate(lines, 1) if number not in refused]


@cache
def arithmetic(target):
    text = "".join(path.read_text() for path in sorted(CASES.glob("*.yaml")))
    lines = re.findall(r"^ +(?:asm: )?([sv]_\w+ [^#\n]*)$", text, re.MULTILINE)
    lines += [re.sub(r"\b(vcc|exec)_lo\b", r"\1", line) for line in lines]
    lines += ["ds_bpermute_b32 v0, v4, v8", "ds_swizzle_b32 v0, v4 offset:0x401f"] * 4
    return assemblable([line for line in lines if not NOT_ARITHMETIC.search(line)], target)


class Sequence:
    SCRATCH_BYTES = 128

    def __init__(self, seed, target):
        self.random, self.target = random.Random(seed), target
        self.seed, self.labels = seed, 0
        self.mask = f"b{target.wave_size}"
        self.exec, self.vcc = ("exec", "vcc") if target.wave_size == 64 else ("exec_lo", "vcc_lo")
        self.add = "v_add_nc_u32" if target.is_rdna else "v_add_u32"
        self.carry = "v_add_co_ci_u32" if target.is_rdna else "v_addc_co_u32"
        names = [name for each, name in listed() if each == target.processor]
        shapes = [Shape(target.processor, name, target.wave_size) for name in names]
        self.shape = self.random.choice([s for s in shapes if s.size < 32 and not s.scaled])
        kinds = [self.compute, self.compute, self.compute, self.reach_memory, self.nest]
        kinds += [self.multiply, self.set_exec, self.set_mode, self.index, self.meet]
        # Each program has its own mix, so that some have no loop or no store.
        self.kinds = [self.compute] * 4 + [self.observe]
        self.kinds += [kind for kind in kinds if self.random.random() < 0.5]
        self.kinds += [self.reach_memory] * self.random.randrange(3)
        self.stores = self.random.choice([0, 0.2, 0.5])

    def vgprs(self, count=1):
        first = self.random.randrange(0, 16, 1 if count == 1 else 2)
        return f"v[{first}:{first + count - 1}]"

    def sgpr(self):
        return f"s{self.random.randrange(8, 20)}"

    def lane_mask(self, first):
        return f"s[{first}:{first + self.target.wave_size // 32 - 1}]"

    def add_wide(self, number, low, high):
        return [
            f"v_add_co_u32 v{number}, {self.vcc}, {low}, v{number}",
            f"{self.carry} v{number + 1}, {self.vcc}, {high}, v{number + 1}, {self.vcc}",
        ]

    def renumber(self, line):
        """Moves groups of four registers, which keeps their alignments and banks."""
        groups = {}

        def move(match):
            file, first = match[1], int(match[2] or match[3])
            start = 4 * self.random.randrange(4) if file == "v" else self.random.choice([8, 12, 16])
            moved = groups.setdefault((file, first // 4), start) + first % 4
            last = moved + int(match[4] or first) - first
            return f"{file}{moved}" if match[2] else f"{file}[{moved}:{last}]"

        return REGISTER.sub(move, line)

    def compute(self, _depth):
        return [self.renumber(self.random.choice(arithmetic(self.target)))]

    def keep(self, data):
        """Adds a register, or the first of a range, to the checksum."""
        first = data[0] + re.search(r"\d+", data)[0]
        return ["v_alignbit_b32 v44, v44, v44, 7", f"{self.add} v44, {first}, v44"]

    def observe(self, _depth):
        return self.keep(self.vgprs())

    def multiply(self, _depth):
        a, b = (self.random.randrange(0, 16, 2) for _ in "ab")
        text = Product(self.shape).text(d=16, a=a, b=b)
        return [re.sub(r"v\[40:(\d+)\]", lambda m: f"v[16:{int(m[1]) - 24}]", text)]

    def set_exec(self, _depth):
        low, any_bits = (1 << self.random.randrange(32)) - 1, self.random.getrandbits(31)
        mask = self.random.choice([-1, -1, low, low & any_bits, any_bits, 0x55555555])
        return [f"s_mov_{self.mask} {self.exec}, {mask}"]

    def set_mode(self, _depth):
        return [f"s_setreg_imm32_b32 hwreg(1, 0, 8), {self.random.randrange(256)}"]

    def index(self, _depth):
        line = self.random.choice(["v_movrels_b32", "v_movreld_b32", "s_movrels_b32"])
        return [f"s_and_b32 m0, {self.sgpr()}, 3", self.renumber(f"{line} {line[0]}1, {line[0]}6")]

    def meet(self, _depth):
        return ["s_barrier", "s_barrier_signal -1", "s_barrier_wait -1"]

    def grid(self):
        """The number of workgroups, and their size."""
        return GRIDS[self.seed % len(GRIDS)]

    def ticket(self, _depth):
        returns = {"gfx94": "sc0", "gfx95": "sc0", "gfx12": "th:TH_ATOMIC_RETURN"}
        returning = returns.get(self.target.processor[:5], "glc")
        return [
            f"v_mov_b32 v42, {2 * HALF_BYTES - 4}",
            f"global_atomic_add v43, v42, v44, s[0:1] {returning}",
            "v_xor_b32 v44, v43, v44",
        ]

    def reach_memory(self, _depth):
        choose = self.random.choice
        size, offset = choose(list(LOADS)), choose([0, 0, 16, 48])
        data, stores = self.vgprs((size + 3) // 4), self.random.random() < self.stores
        address = choose(
            [
                f"v_mul_u32_u24 v42, {size}, v40",
                f"v_mul_u32_u24 v42, {choose([0, 16, 48])}, v40",
                f"v_and_b32 v42, 0x3ff0, {self.vgprs()}",
                "v_and_b32 v42, 0x7ffc, v41",
            ]
        )
        name = f"store_{STORES[size]}" if stores else f"load_{LOADS[size]}"
        bits = f"{'u' if size < 4 and not stores else 'b'}{8 * size}"
        operands = f"v42, {data}" if stores else f"{data}, v42"
        far = f"v[42:43], {data}" if stores else f"{data}, v[42:43]"
        widen = ["v_mov_b32 v43, s1", *self.add_wide(42, "s0", 0)]
        accesses = [
            [f"global_{name} {operands}, s[0:1] offset:{offset}"],
            [*widen, f"global_{name} {far}, off offset:{offset}"],
            [*widen, f"flat_{name} {far} offset:{offset}"],
            [f"buffer_{name} {data}, v42, s[4:7], s3 offen offset:{offset}"],
            [f"ds_{'write' if stores else 'read'}_{bits} {operands} offset:{offset}"],
            ["v_and_b32 v42, 60, v42", f"scratch_{name} {operands}, off offset:{offset}"],
            [f"s_load_dword {self.sgpr()}, s[0:1], {offset}"],
        ]
        if stores:
            atomic = f"global_atomic_add v42, {self.vgprs()}, s[0:1]"
            accesses.append(["v_and_b32 v42, -4, v42", atomic])
        return [address, *choose(accesses[:2] + accesses)]

    def nest(self, depth):
        if depth == 2:
            return []
        self.labels += 1
        label, saved = f"label{self.labels}", 40 + 2 * depth
        mask = self.lane_mask(saved)
        body, other = (self.block(self.random.randrange(1, 7), depth + 1) for _ in range(2))
        test = f"v_cmp_lt_i32 {self.vcc}, {self.vgprs()}, {self.vgprs()}"
        branch = self.random.choice(["scc0", "scc1", "vccz", "execnz"])
        return self.random.choice(
            [
                [f"s_cbranch_{branch} {label}", *body, f"{label}:"],
                [
                    test,
                    f"s_and_saveexec_{self.mask} {mask}, {self.vcc}",
                    f"s_xor_{self.mask} {mask}, {self.exec}, {mask}",
                    f"s_cbranch_execz {label}",
                    *body,
                    f"{label}: s_or_saveexec_{self.mask} {mask}, {mask}",
                    f"s_xor_{self.mask} {self.exec}, {self.exec}, {mask}",
                    *other,
                    f"s_or_{self.mask} {self.exec}, {self.exec}, {mask}",
                ],
                [
                    f"s_mov_b32 s{saved}, {self.random.choice([1, 2, 20])}",
                    f"{label}: {self.add} v41, 4, v41",
                    *body,
                    f"s_sub_u32 s{saved}, s{saved}, 1",
                    f"s_cbranch_scc0 {label}",
                ],
            ]
        )

    def block(self, length, depth):
        return [line for _ in range(length) for line in self.random.choice(self.kinds)(depth)]

    def start(self):
        group = "ttmp9" if self.target.processor.startswith("gfx12") else "s2"
        lines = ["s_load_dwordx2 s[0:1], s[0:1], 0", f"s_and_b32 s2, {group}, 3"]
        lines.append("s_lshl_b32 s2, s2, 7")
        lines += [f"{self.add} v40, s2, v0", "v_mul_u32_u24 v41, 100, v40", "s_mov_b32 s3, 0"]
        lines += ["s_mov_b64 s[4:5], s[0:1]", "s_mov_b32 s6, 0x2000", "s_mov_b32 s7, 0x31027000"]
        for i in range(24):
            bits = self.random.getrandbits(self.random.choice([3, 8, 32, 32]))
            lines.append(f"s_mov_b32 s{8 + i}, {bits}")
            lines += self.random.choice(
                [
                    [f"v_mul_lo_u32 v{i}, v40, s{8 + i}"],
                    [f"v_mul_lo_u32 v{i}, v40, s{8 + i}", f"v_cvt_f32_i32 v{i}, v{i}"],
                    [f"v_cvt_f32_u32 v{i}, v41", f"v_rcp_f32 v{i}, v{i}"],
                    [f"v_mov_b32 v{i}, s{8 + i}"],
                ]
            )
        return lines

    def finish(self):
        """Stores only some registers, so that others are dead."""
        scalars = [f"s{i}" for i in self.random.sample(range(8, 20), 4)]
        sources = ["scc", "vcc_lo", "v44", *scalars]
        sources += [f"v{i}" for i in self.random.sample(range(20), 12)]
        lines = [f"s_mov_{self.mask} {self.exec}, -1"] * (self.random.random() < 0.8)
        lines += ["v_lshlrev_b32 v42, 2, v40", f"{self.add} v42, {HALF_BYTES}, v42"]
        for source in sources:
            lines += [f"v_mov_b32 v43, {source}", "global_store_dword v42, v43, s[0:1]"]
            lines.append(f"{self.add} v42, 2048, v42")
        return [*lines, "s_endpgm"]

    def directives(self):
        directives = [
            ".amdhsa_user_sgpr_kernarg_segment_ptr 1",
            ".amdhsa_group_segment_fixed_size 33000",
            f".amdhsa_private_segment_fixed_size {self.SCRATCH_BYTES}",
            ".amdhsa_next_free_vgpr 64",
            ".amdhsa_next_free_sgpr 64",
        ]
        if not self.target.is_rdna:
            directives.append(".amdhsa_accum_offset 64")
        elif self.target.processor != "gfx1250":
            directives.append(f".amdhsa_wavefront_size32 {int(self.target.wave_size == 32)}")
        return directives

    def source(self):
        lines = [*self.start(), *self.block(self.random.choice([8, 30]), 0), *self.finish()]
        return kernel_source("\n".join(assemblable(lines, self.target)), self.directives())
