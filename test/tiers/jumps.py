"""Random flow graphs, whose loops may have several ways in and out.

Beside the registers that a Sequence reserves:
  s50  how many more blocks the wave may run
  s51  a hash that decides the branches
"""

from .sequence import Sequence


class Jumps(Sequence):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.compute] * 4 + [self.observe, self.reach_memory, self.count]
        self.kinds += [
            kind for kind in (self.set_exec, self.multiply) if self.random.random() < 0.3
        ]

    def count(self, _depth):
        step = self.random.choice([4, "s2", "s50"])
        return [f"{self.add} v41, {step}, v41", f"s_mov_b32 {self.sgpr()}, {step}"]

    def block(self, length, depth):
        count = self.random.randrange(2, 9)
        lines = ["s_mov_b32 s50, 60", f"s_add_u32 s51, s2, {self.random.getrandbits(20)}"]
        for index in range(count):
            lines += [f"block{index}: s_sub_u32 s50, s50, 1", "s_cbranch_scc1 done"]
            lines += super().block(self.random.randrange(length // 4 + 1), 2)
            for _ in range(self.random.randrange(3)):
                lines += ["s_mul_i32 s51, s51, 0x2c9277b5", "s_add_u32 s51, s51, s50"]
                # The second is decided while compiling.
                lines += [
                    self.random.choice(["s_bitcmp1_b32 s51, 20"] * 4 + ["s_cmp_eq_u32 s3, 1"])
                ]
                branch = self.random.choice(["scc0", "scc1"])
                lines += [f"s_cbranch_{branch} block{self.random.randrange(count)}"]
        return [*lines, "done:"]
