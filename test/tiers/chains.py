"""Long chains of cheap arithmetic among branches and loops, which keep many vectors live."""

from .sequence import Sequence


class Chains(Sequence):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.chain] * 3 + [self.nest, self.skip, self.skip]
        self.kinds += [
            kind for kind in (self.reach_memory, self.meet) if self.random.random() < 0.3
        ]

    def chain(self, _depth):
        names = [self.add, self.add.replace("add", "sub"), "v_xor_b32"]
        results = self.random.sample(range(20), self.random.choice([3, 15, 17, 20]))
        return [
            f"{self.random.choice(names)} v{i}, v{i}, v{self.random.choice([*range(i), 40])}"
            for i in results
        ]

    def skip(self, _depth):
        """A load that only some lanes make."""
        self.labels += 1
        label, mask = f"label{self.labels}", self.lane_mask(52)
        return [
            f"v_cmp_lt_i32 {self.vcc}, {self.vgprs()}, v40",
            f"s_and_saveexec_{self.mask} {mask}, {self.vcc}",
            f"s_cbranch_execz {label}",
            "v_lshlrev_b32 v42, 2, v40",
            f"global_load_dword {self.vgprs()}, v42, s[0:1]",
            f"{label}: s_mov_{self.mask} {self.exec}, {mask}",
        ]

    def block(self, length, depth):
        if depth != 0 or self.seed % 2 != 0:
            return super().block(length, depth)
        return [line for _ in range(60) for line in (*self.skip(0), *self.chain(0))]
