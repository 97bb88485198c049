"""Random loops that branch on their data and that lanes leave early.

Beside the registers that Walks reserves:
  s[20:23]  EXEC as each depth of branch has saved it
  s[24:25]  the lanes that will break out, and s[26:27] a flag that lanes keep
  s28       a count that skipped code would miss
"""

from .walks import SIMPLE, Walks


class Branches(Walks):
    def test(self):
        """Sets VCC in some lanes."""
        bits = self.random.choice([1, 1, 3, 15])
        return [
            f"{self.add} v42, v45, {self.random.choice([self.vgprs(), 'v40'])}",
            "v_mul_lo_u32 v42, v42, v42",
            f"v_bfe_u32 v42, v42, {self.random.randrange(2, 12)}, {bits.bit_length()}",
            f"v_cmp_{self.random.choice(['eq', 'eq', 'ne'])}_u32 {self.vcc}, 0, v42",
        ]

    def merge(self, number):
        """Puts the active lanes' bits of VCC into a mask, as compilers keep a bool."""
        mask, spare = self.lane_mask(number), self.lane_mask(46)
        return [
            *self.test(),
            f"s_andn2_{self.mask} {mask}, {mask}, {self.exec}",
            f"s_and_{self.mask} {spare}, {self.vcc}, {self.exec}",
            f"s_or_{self.mask} {mask}, {mask}, {spare}",
        ]

    def trap(self):
        """Work that differs when the lanes run apart."""
        flag = self.lane_mask(26)
        return self.random.choice(
            [
                self.vote(),
                ["s_add_u32 s28, s28, 1", f"{self.add} v44, s28, v44"],
                ["s_add_u32 s28, s28, 3"],
                [f"s_mov_{self.mask} {flag}, {self.exec}"],
                [f"s_not_{self.mask} {flag}, {flag}"],
                [f"s_or_{self.mask} {self.exec}, {self.exec}, {self.random.choice([flag, 1])}"],
                [f"s_mov_b32 s28, {self.random.randrange(9)}"],
            ]
        )

    def branch(self, depth, accesses):
        self.labels += 1
        label, saved = f"label{self.labels}", self.lane_mask(20 + 2 * depth)
        lines = [*self.test(), f"s_and_saveexec_{self.mask} {saved}, {self.vcc}"]
        has_else = self.random.random() < 0.3
        lines += [f"s_xor_{self.mask} {saved}, {self.exec}, {saved}"] * has_else
        lines += [f"s_cbranch_execz {label}"] * (self.random.random() < 0.8)
        lines += [*self.body(depth + 1, accesses), f"{label}:"]
        if has_else:
            lines += [
                f"s_or_saveexec_{self.mask} {saved}, {saved}",
                f"s_xor_{self.mask} {self.exec}, {self.exec}, {saved}",
                f"s_cbranch_execz {label}_end",
                *self.body(depth + 1, accesses),
                f"{label}_end:",
            ]
        return [*lines, f"s_or_{self.mask} {self.exec}, {self.exec}, {saved}"]

    def body(self, depth, accesses):
        flag = self.lane_mask(26)
        kinds = [
            (4, lambda: self.random.choice(accesses)),
            (2, lambda: self.observe(0)),
            (2, lambda: [self.renumber(self.random.choice(SIMPLE[:-1]))]),
            (1, lambda: self.merge(self.random.choice([24, 26]))),
            (0.5, lambda: [f"v_cndmask_b32 v42, 1, 5, {flag}", "v_xor_b32 v44, v42, v44"]),
            (0.5, lambda: self.compute(0)),
            (0.5, self.trap),
            ([4, 1, 0][depth], lambda: self.branch(depth, accesses)),
        ]
        weights, makers = zip(*kinds, strict=True)
        chosen = self.random.choices(makers, weights, k=self.random.randrange(1, 4))
        return [line for make in chosen for line in make()]

    def loop(self):
        self.labels += 1
        label, choose = f"label{self.labels}", self.random.choice
        left, entered, breaks, flag = map(self.lane_mask, [42, 44, 24, 26])
        stores = choose([0, 0.3, 0.6])
        walks = [self.walk(index, stores) for index in range(self.random.randrange(1, 4))]
        afterwards = [
            [f"v_cndmask_b32 v42, 1, 5, {flag}", "v_xor_b32 v44, v42, v44"],
            ["v_xor_b32 v44, s42, v44", f"{self.add} v44, s26, v44"],
            ["v_xor_b32 v44, s28, v44"],
            ["v_xor_b32 v44, s29, v44"],
            ["v_xor_b32 v44, v45, v44"],
        ]
        return [
            f"s_mov_{self.mask} {self.exec}, {choose([-1, -1, 1, 0x40000010, 0x11111111])}",
            f"s_mov_{self.mask} {entered}, {self.exec}",
            *(line for before, _, _ in walks for line in before),
            # A few lanes go much further than the rest.
            f"v_mul_u32_u24 v46, {self.random.getrandbits(6)}, v40",
            "v_and_b32 v46, 31, v46",
            "v_mul_u32_u24 v46, v46, v46",
            f"v_lshrrev_b32 v46, {choose([0, 2, 3, 5, 7])}, v46",
            "v_mov_b32 v45, 0",
            f"s_mov_{self.mask} {left}, {choose([0] * 7 + [6])}",
            f"s_mov_{self.mask} {breaks}, 0",
            f"{label}: s_add_u32 s29, s29, 5",
            *self.body(0, [access for _, access, _ in walks]),
            *(line for _, _, step in walks for line in step),
            f"{self.add} v45, 1, v45",
            f"v_cmp_ge_u32 {self.vcc}, v45, v46",
            f"s_or_{self.mask} {self.vcc}, {self.vcc}, {breaks}",
            f"s_and_{self.mask} {self.vcc}, {self.vcc}, {self.exec}",
            f"s_or_{self.mask} {left}, {self.vcc}, {left}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {left}",
            *choose(
                [
                    [f"s_cbranch_execnz {label}"],
                    [f"s_cbranch_execz {label}_out", f"s_branch {label}"],
                ]
            ),
            f"{label}_out: s_mov_{self.mask} {self.exec}, {entered}",
            *[f"s_and_{self.mask} {self.vcc}, {self.exec}, 5"] * (self.random.random() < 0.95),
            *(line for lines in self.random.sample(afterwards, 2) for line in lines),
        ]
