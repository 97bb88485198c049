"""Random stretches of arithmetic that does not wait for itself, as in a matrix product's tile.
Tier 2 gathers them into loops over host vectors."""

import re

from .sequence import Sequence, arithmetic

WRITES_ONE_VECTOR = re.compile(r"^(v_\w+) v\d+, (?!vcc|s\d+, v\d+, v|.*::)")


class Tiles(Sequence):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.others = [*self.kinds, self.set_exec]
        self.kinds = [self.tile, self.tile, self.set_exec, self.nest, self.reach_memory]
        self.steps = [line for line in arithmetic(target) if WRITES_ONE_VECTOR.match(line)]

    def step(self):
        """Most write v16 to v31, which few read."""
        line = self.renumber(self.random.choice(self.steps))
        result = self.random.randrange(16, 32) if self.random.random() < 0.9 else 0
        if self.random.random() < 0.5:
            return f"v_fmac_f32 v{result}, {self.vgprs()}, {self.vgprs()}"
        return re.sub(r" v\d+,", f" v{result},", line, count=1)

    def tile(self, _depth):
        lines = []
        for _ in range(self.random.randrange(16, 48)):
            interrupts = self.random.random() < 0.05
            lines += self.random.choice(self.others)(2) if interrupts else [self.step()]
        return lines + self.keep(f"v{self.random.randrange(16, 32)}")

    def block(self, length, depth):
        return super().block(min(length, 5), depth)

    def finish(self):
        sums = [line for i in self.random.sample(range(16, 32), 10) for line in self.keep(f"v{i}")]
        return [f"s_mov_{self.mask} {self.exec}, -1", *sums, *super().finish()]
