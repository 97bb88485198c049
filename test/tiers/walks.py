"""Random loops of one block that walk memory.

Beside the registers that a Sequence reserves:
  v45       a lane's counter, and v46 its end
  v48...    a pair for each walk's address
  s[32:37]  a pair for each walk's scalar address
  s[42:43]  the lanes that have left the loop, and s[44:45] those that entered it
  s38, s[46:47]  temporaries
"""

from .sequence import LOADS, STORES, Sequence

SIMPLE = [
    "v_xor_b32 v0, v1, v2",
    "v_max_u32 v0, v0, v2",
    "v_mul_f32 v0, v1, v2",
    "v_add_f32 v0, v0, v1",
    "v_fma_f32 v0, v4, v8, v0",
    "v_add_f64 v[0:1], v[4:5], v[8:9]",
    "v_sqrt_f32 v0, v4",
    "v_and_or_b32 v0, v0, 48, 3",
    "s_add_u32 s0, s0, s4",
]


class Walks(Sequence):
    def walk(self, index, stores):
        """The lines before the loop, those of the access, and those that step on."""
        choose = self.random.choice
        size = choose([1, 2, 4, 4, 4, 8, 12, 16])
        step = choose([size, size, size, size, -size, 0, 3, 16])
        low, scalar = 48 + 2 * index, 32 + 2 * index
        pair, scalars = f"v[{low}:{low + 1}]", f"s[{scalar}:{scalar + 1}]"
        start = [
            f"v_and_b32 v{low}, 63, v40",
            f"v_mul_u32_u24 v{low}, {choose([0, size, 40, 200, 200, 400, 400])}, v{low}",
            f"{self.add} v{low}, {choose([8, 2048, 2048, 2052, 2048 + 26000 * index])}, v{low}",
        ]
        wide = [f"v_mov_b32 v{low + 1}, s1", *self.add_wide(low, "s0", 0)]
        step_narrow = [f"{self.add} v{low}, {step}, v{low}"]
        step_wide = self.add_wide(low, step, -(step < 0))
        copy_base = [f"s_mov_b64 {scalars}, s[0:1]"]
        step_base = [
            f"s_add_u32 s{scalar}, s{scalar}, {abs(step)}",
            f"s_addc_u32 s{scalar + 1}, s{scalar + 1}, 0",
        ]

        def access(space, address, base=""):
            lines = []
            for offset in choose([[0], [0], [8], [size, 0]]):
                data, writes = self.vgprs((size + 3) // 4), self.random.random() < stores
                name = f"store_{STORES[size]}" if writes else f"load_{LOADS[size]}"
                if space == "ds":
                    kind = "u" if size < 4 and not writes else "b"
                    name = f"{'write' if writes else 'read'}_{kind}{8 * size}"
                operands = f"{address}, {data}" if writes else f"{data}, {address}"
                lines.append(f"{space}_{name} {operands}{base} offset:{offset}")
            return lines

        gather = f"v_and_b32 v42, {choose([0x3FFF, 0x3FFF, 0x3C, 0x200FF])}, {self.vgprs()}"
        return choose(
            [
                (start + wide, access("global", pair, ", off"), step_wide),
                (start + wide, access("flat", pair), step_wide),
                (start, access("global", f"v{low}", ", s[0:1]"), step_narrow),
                (start + copy_base, access("global", f"v{low}", f", {scalars}"), step_base),
                (start, access("ds", f"v{low}"), step_narrow),
            ]
            + [
                *[([], [gather, *access("global", "v42", ", s[0:1]")], [])] * 2,
                (copy_base, [f"s_load_dword {self.sgpr()}, {scalars}, 4"], step_base),
            ]
            * (index != 0)
        )

    def counter(self, label):
        """The lines before the loop, and those that end it."""
        choose = self.random.choice
        trips = choose([2, 8, 8, 32, 32, 32, 64, 64, 1024])
        if self.random.random() < 0.4:
            end = ["s_add_i32 s41, s41, -1", "s_cmp_lg_u32 s41, 0", f"s_cbranch_scc1 {label}"]
            return [f"s_mov_b32 s41, {trips - 1}"], end
        left = self.lane_mask(42)
        start = [
            f"v_mul_u32_u24 v46, {self.random.getrandbits(6)}, v40",
            f"v_and_b32 v46, {trips - 1}, v46",
            f"{self.add} v46, 1, v46",
            f"v_mov_b32 v45, {choose([0, 0, 0, -3])}",
            f"s_mov_{self.mask} {left}, {choose([0] * 7 + [6])}",
        ]
        by, test = choose([(1, "eq_u32"), (1, "ge_u32"), (1, "ge_i32"), (3, "gt_i32")])
        end = [
            f"{self.add} v45, {by}, v45",
            f"v_cmp_{test} {self.vcc}, v45, v46",
            f"s_or_{self.mask} {left}, {self.vcc}, {left}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {left}",
            f"s_cbranch_execnz {label}",
        ]
        return start, end

    def vote(self):
        """Whether the lanes agree, which is always so for one lane alone."""
        return [
            f"v_cmp_lt_i32 {self.vcc}, {self.vgprs()}, {self.vgprs()}",
            f"s_xor_{self.mask} {self.lane_mask(46)}, {self.vcc}, {self.exec}",
            "s_cselect_b32 s38, 1, 0",
            f"s_and_{self.mask} {self.lane_mask(46)}, {self.vcc}, {self.exec}",
            "s_cselect_b32 s38, s38, 0",
            f"{self.add} v44, s38, v44",
        ]

    def work(self):
        if self.random.random() < 0.05:
            return self.vote()
        if self.random.random() < 0.3:
            return self.compute(0)
        return [self.renumber(self.random.choice(SIMPLE))]

    def loop(self):
        self.labels += 1
        label, entered = f"label{self.labels}", self.lane_mask(44)
        stores = self.random.choice([0, 0.5])
        walks = [self.walk(index, stores) for index in range(self.random.randrange(1, 4))]
        parts = [part for _, access, step in walks for part in (access, step)]
        parts += [self.work() for _ in range(self.random.randrange(5))]
        parts += [self.observe(0) for _ in range(self.random.randrange(3))]
        self.random.shuffle(parts)
        start, end = self.counter(label)
        lanes = self.random.choice([-1, -1, 1, 0x40000010, 0x11111111])
        return [
            f"s_mov_{self.mask} {self.exec}, {lanes}",
            f"s_mov_{self.mask} {entered}, {self.exec}",
            *(line for before, _, _ in walks for line in before),
            *start,
            f"{label}:",
            *(line for part in parts for line in part),
            *end,
            f"s_mov_{self.mask} {self.exec}, {entered}",
            # A mask that is read later keeps the lanes together.
            *[f"s_and_{self.mask} {self.vcc}, {self.exec}, 5"] * (self.random.random() < 0.9),
            *self.random.choice([[], ["v_xor_b32 v44, s42, v44"], ["v_xor_b32 v44, v48, v44"]]),
        ]

    def block(self, _length, _depth):
        loops = [line for _ in range(self.random.randrange(1, 4)) for line in self.loop()]
        again = ["s_sub_u32 s40, s40, 1", "s_cbranch_scc0 again"]
        return ["s_mov_b32 s40, 1", "again:", *loops, *again, *self.ticket(0)]
