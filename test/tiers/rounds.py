"""Random loops round barriers, as in a tiled matrix product, with buffers, fences and calls."""

from .phases import Phases
from .sequence import LOADS, STORES

# Each target keeps the lines that it has.
FENCES = [
    ["s_waitcnt vmcnt(0) lgkmcnt(0)", "s_waitcnt_vscnt null, 0", "s_wait_storecnt 0"],
    ["s_waitcnt vmcnt(0)", "buffer_gl0_inv", "buffer_wbinvl1", "buffer_inv sc1", "global_inv"],
]


class Rounds(Phases):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.compute, self.observe, self.share, self.buffer, self.fence] * 2
        self.kinds += [self.call, self.skip]

    def fence(self, _depth):
        return self.random.choice(FENCES)

    def buffer(self, _depth):
        """The last lanes may pass the descriptor's end."""
        size, stores = self.random.choice([4, 8, 16]), self.random.random() < 0.3
        data, step = self.vgprs(size // 4), size * self.random.choice([1, 1, 3])
        name = f"store_{STORES[size]}" if stores else f"load_{LOADS[size]}"
        return [
            f"v_mad_u32_u24 v42, v40, {step}, s57",
            f"buffer_{name} {data}, v42, s[4:7], s3 offen",
            *self.keep(data),
        ]

    def loop(self):
        label, inner = self.label(), super().block
        return [
            f"s_mov_b32 s56, {self.random.choice([1, 2, 9])}",
            f"{label}: s_lshl_b32 s57, s56, 8",
            *inner(self.random.randrange(1, 5), 1),
            *self.meet(0),
            *inner(self.random.randrange(1, 5), 1),
            *self.meet(self.random.randrange(2)),
            "s_sub_u32 s56, s56, 1",
            f"s_cbranch_scc0 {label}",
        ]

    def block(self, length, depth):
        if depth != 0:
            return super().block(length, depth)
        return [line for _ in range(self.random.randrange(1, 3)) for line in self.loop()]
