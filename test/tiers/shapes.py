"""Random arithmetic on the ids, which then gives addresses and masks.

Beside the registers that a Sequence reserves:
  v48...    the ids, and what follows from them
  s[32:39]  numbers that only the run shows: small, aligned, and near where a sum wraps
"""

from .sequence import LOADS, STORES, Sequence

BLOCKS = [(128,), (64,), (96,), (100,), (16, 8), (8, 4, 4), (32, 3), (4, 16), (1, 64), (7, 7), (5,)]
CONSTANTS = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 18, 31, 32, 63, 64, 0x3FF, 0x1F0, 0x2000, 0xFFFFFF]
CONSTANTS += [-1, -4, -32, -33, 0x7FFFFFF0, 0x80000000]


class Shapes(Sequence):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.workgroup = self.random.choice(BLOCKS)
        self.kinds = [self.derive] * 6 + [self.choose, self.narrow, self.loop, self.look]
        self.kinds += [self.load, self.load, self.load_far, self.store]

    def grid(self):
        return 6, self.workgroup

    def number(self):
        return f"v{self.random.randrange(48, 56)}"

    def scalar(self):
        return self.random.choice(
            [f"s{self.random.randrange(32, 40)}", self.random.choice(CONSTANTS)]
        )

    def derive(self, _depth):
        choose, result, source = self.random.choice, self.number(), self.number()
        if self.random.random() < 0.3:
            source = choose(["v40", "v45", "v46"])
        count, other = choose([1, 2, 3, 4, 5, 8, 31]), choose([self.scalar()] * 3 + [self.number()])
        name = choose(["and_b32", "and_b32", "or_b32", "xor_b32", "mul_u32_u24", "mul_i32_i24"])
        subtract = self.add.replace("add", choose(["sub", "subrev"]))
        shift = choose(["lshlrev_b32", "lshrrev_b32", "ashrrev_i32"])
        bound = choose(["min_u32", "min_i32", "max_u32", "max_i32"])
        return choose(
            [
                [f"{self.add} {result}, {other}, {source}"],
                [f"{self.add} {result}, {other}, {source}"],
                [f"{subtract} {result}, {other}, {source}"],
                [f"v_{name} {result}, {other}, {source}"],
                [f"v_{name} {result}, {other}, {source}"],
                [f"v_{bound} {result}, {other}, {source}"],
                [f"v_{shift} {result}, {count}, {source}"],
                [f"v_bfe_{choose('ui')}32 {result}, {source}, {count}, {choose([1, 3, 10])}"],
                [
                    f"v_mov_b32 v43, {other}",
                    f"v_mul_{choose(['lo', 'hi'])}_u32 {result}, v43, {source}",
                ],
            ]
        )

    def compare(self):
        test = self.random.choice(["lt", "le", "gt", "eq", "ne"]) + self.random.choice(
            ["_u32", "_i32"]
        )
        return f"v_cmp_{test} {self.vcc}, {self.scalar()}, {self.number()}"

    def choose(self, _depth):
        operands = f"{self.number()}, {self.number()}, {self.number()}"
        return [self.compare(), f"v_cndmask_b32 {operands}, {self.vcc}"]

    def narrow(self, depth):
        if depth == 2:
            return []
        self.labels += 1
        label, mask = f"label{self.labels}", self.lane_mask(40 + 2 * depth)
        return [
            self.compare(),
            f"s_and_saveexec_{self.mask} {mask}, {self.vcc}",
            *[f"s_cbranch_execz {label}"] * self.random.randrange(2),
            *self.block(self.random.randrange(1, 6), depth + 1),
            f"{label}: s_or_{self.mask} {self.exec}, {self.exec}, {mask}",
        ]

    def loop(self, depth):
        if depth == 2:
            return []
        self.labels += 1
        label, counter, moved = f"label{self.labels}", 44 + depth, self.number()
        step = self.random.choice([self.add, self.add, "v_xor_b32"])
        return [
            f"s_mov_b32 s{counter}, 3",
            f"{label}:",
            *self.block(self.random.randrange(1, 6), depth + 1),
            f"{step} {moved}, {self.scalar()}, {moved}",
            f"s_sub_u32 s{counter}, s{counter}, 1",
            f"s_cbranch_scc0 {label}",
        ]

    def look(self, _depth):
        return self.keep(self.number())

    def keep_all(self, size):
        return [line for i in range((size + 3) // 4) for line in self.keep(f"v{4 + i}")]

    def load(self, _depth):
        """Neither LDS nor a buffer faults, wherever the lanes are."""
        size, offset = self.random.choice(list(LOADS)), self.random.choice([0, 0, 4, 64])
        data = f"v[4:{3 + (size + 3) // 4}]"
        in_lds = f"ds_read_{'u' if size < 4 else 'b'}{8 * size} {data}, v42"
        in_buffer = f"buffer_load_{LOADS[size]} {data}, v42, s[4:7], s3 offen"
        return [
            f"v_lshlrev_b32 v42, {self.random.choice([0, 2, 2, 4])}, {self.number()}",
            f"{self.random.choice([in_lds, in_buffer])} offset:{offset}",
            *self.keep_all(size),
        ]

    def load_far(self, _depth):
        """Only the lanes whose 64-bit address is within the memory load."""
        size, sign = self.random.choice(list(LOADS)), self.random.choice("ui")
        borrow = "v_sub_co_ci_u32" if self.target.is_rdna else "v_subb_co_u32"
        mask, factor = self.lane_mask(46), self.random.choice([1, 4, 18, "v47"])
        return [
            "v_mov_b32 v47, s33",
            "v_mov_b32 v42, s0",
            "v_mov_b32 v43, s1",
            *self.add_wide(42, 0x4000, 0),
            f"v_mad_{sign}64_{sign}32 v[56:57], {self.vcc}, {self.number()}, {factor}, v[42:43]",
            f"v_subrev_co_u32 v42, {self.vcc}, s0, v56",
            "v_mov_b32 v43, s1",
            f"{borrow} v43, {self.vcc}, v57, v43, {self.vcc}",
            "v_lshrrev_b32 v42, 15, v42",
            "v_or_b32 v42, v42, v43",
            f"v_cmp_eq_u32 {self.vcc}, 0, v42",
            f"s_and_saveexec_{self.mask} {mask}, {self.vcc}",
            f"global_load_{LOADS[size]} v[4:{3 + (size + 3) // 4}], v[56:57], off",
            *self.keep_all(size),
            f"s_mov_{self.mask} {self.exec}, {mask}",
        ]

    def store(self, _depth):
        """Waves do not run long, so they take their turns in the same order in both tiers."""
        size = self.random.choice(list(STORES))
        data = f"v[8:{7 + (size + 3) // 4}]"
        in_lds = f"ds_write_b{8 * size} v42, {data}"
        in_buffer = f"buffer_store_{STORES[size]} {data}, v42, s[4:7], s3 offen"
        shift = self.random.choice([0, 2, 2, 4])
        return [
            f"v_lshlrev_b32 v42, {shift}, {self.number()}",
            self.random.choice([in_lds, in_buffer]),
        ]

    def start(self):
        width, height = (*self.workgroup, 1)[:2]
        lines = [
            "v_and_b32 v45, 0x3ff, v0",
            "v_bfe_u32 v46, v0, 10, 10",
            "v_bfe_u32 v0, v0, 20, 10",
        ]
        lines += [f"v_mul_u32_u24 v0, {height}, v0", f"{self.add} v0, v46, v0"]
        lines += [f"v_mul_u32_u24 v0, {width}, v0", f"{self.add} v0, v45, v0", *super().start()]
        lines += [
            f"v_mov_b32 v{48 + i}, {self.random.choice(['v40', 'v45', 'v46'])}" for i in range(8)
        ]
        for i, mask in enumerate([3, 15, 0x7F, 0x1E0, 0x3C00, 0x1F, 0x3F, 0x3F]):
            lines += [f"s_lshr_b32 s{32 + i}, s2, 5", f"s_load_dword s{32 + i}, s[0:1], s{32 + i}"]
            lines += [
                f"s_lshr_b32 s{32 + i}, s{32 + i}, {i}",
                f"s_and_b32 s{32 + i}, s{32 + i}, {mask}",
            ]
        lines += ["s_sub_u32 s38, s38, 48", "s_add_u32 s39, s39, 0x7fffffc0"]
        for row in range(8):
            lines += [
                "v_mad_u32_u24 v42, v45, 16, 0",
                f"global_load_dwordx4 v[4:7], v42, s[0:1] offset:{row * 256}",
            ]
            lines.append(f"ds_write_b128 v42, v[4:7] offset:{row * 256}")
        return lines

    def directives(self):
        return [*super().directives(), ".amdhsa_system_vgpr_workitem_id 2"]
