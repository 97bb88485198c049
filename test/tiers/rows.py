"""Random loops in which each lane walks a row that starts anywhere.

Beside the registers that Trips reserves:
  v56...  a pair for each of two rows
  v60     where the lane's loop ends
"""

from .sequence import HALF_BYTES, LOADS
from .trips import Trips


class Rows(Trips):
    def aim(self, low):
        choose = self.random.choice
        return [
            f"v_mul_u32_u24 v{low}, v40, v40",
            f"v_and_b32 v{low}, {choose([0xFC, 0x3FFC, 0x3FFC, 0x3FFF])}, v{low}",
            f"{self.add} v{low}, {choose([0] * 9 + [2 * HALF_BYTES - 0x140])}, v{low}",
            f"v_mov_b32 v{low + 1}, s1",
            *self.add_wide(low, "s0", 0),
        ]

    def load(self):
        size, low = self.random.choice([1, 2, 4, 4, 4, 8, 16]), self.random.choice([56, 58])
        data, offset = self.vgprs((size + 3) // 4), self.random.choice([0, 0, 4, 16])
        load = f"global_load_{LOADS[size]} {data}, v[{low}:{low + 1}], off offset:{offset}"
        return [load, *self.keep(data)]

    def gathers(self):
        """Two arrays with one index, of which either may end first."""
        mask = self.random.choice([0xFFC, 0xFFC, 0x1FFFC])
        lines = ["global_load_dword v42, v[56:57], off", f"v_and_b32 v42, {mask}, v42"]
        for offset in self.random.sample([0, 4, 1000, 2000, -8], 2):
            lines += [f"global_load_dword v43, v42, s[0:1] offset:{offset}", *self.keep("v43")]
        return lines

    def surprise(self):
        """What keeps a row from moving as a whole, or its address from following its low word."""
        return self.random.choice(
            [
                ["v_swap_b32 v56, v58", "v_swap_b32 v57, v59"],
                ["v_and_b32 v42, 4, v40", *self.add_wide(56, "v42", 0)],
                ["v_mov_b32 v56, v58"],
                [
                    f"v_cmp_eq_u32 {self.vcc}, 9, v55",
                    f"{self.carry} v57, {self.vcc}, 0, v57, {self.vcc}",
                ],
                [f"{self.add} v57, 1, v57"],
                ["global_store_dword v[58:59], v44, off offset:8"],
            ]
        )

    def walk(self):
        choose, head = self.random.choice, self.label()
        left, entered = self.lane_mask(34), self.lane_mask(36)
        parts = [self.load() for _ in range(self.random.randrange(1, 4))]
        parts += [self.add_wide(low, choose([4, 4, 4, 1, 16, 40]), 0) for low in (56, 58)]
        parts += [self.gathers()] * (self.random.random() < 0.4)
        parts += [self.surprise()] * (self.random.random() < 0.15)
        carries = self.random.random() < 0.3
        parts += [[*self.add_wide(52, 4, 0), *self.keep("v53")]] * carries
        self.random.shuffle(parts)
        return [
            "v_mul_u32_u24 v52, v40, v40",
            f"v_and_b32 v52, {choose([0x1F, 0xFF])}, v52",
            f"{self.add} v52, {choose([-40, -300])}, v52",
            "v_mul_u32_u24 v53, v40, v40",
            f"v_and_b32 v60, {choose([0, 0, 3, 31])}, v53",
            f"{self.add} v60, {choose([2, 9, 9, 14, 30])}, v60",
            "v_mov_b32 v55, 0",
            f"s_mov_{self.mask} {left}, 0",
            f"s_mov_{self.mask} {entered}, {self.exec}",
            f"{head}:",
            *(line for part in parts for line in part),
            f"{self.add} v55, 1, v55",
            f"v_cmp_ge_u32 {self.vcc}, v55, v60",
            f"s_or_{self.mask} {left}, {self.vcc}, {left}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {left}",
            f"s_cbranch_execnz {head}",
            f"s_mov_{self.mask} {self.exec}, {entered}",
            f"s_and_{self.mask} {self.vcc}, {self.exec}, 5",
        ]

    def block(self, _length, _depth):
        lines = self.set_exec(0) * (self.random.random() < 0.2)
        for _ in range(self.random.randrange(1, 3)):
            # The second time round, the rows are the same but hold something new.
            body = [*self.aim(56), *self.aim(58), *self.walk(), *self.aim(56)]
            body += ["global_store_dword v[56:57], v44, off offset:8"] * self.random.randrange(2)
            lines += self.loop_around(1, body) if self.random.random() < 0.4 else body
        return lines
