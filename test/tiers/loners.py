"""Random loops that use no work-item's id, mostly run by the first lane alone."""

from .trips import Trips


class Loners(Trips):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.compute, self.observe, self.reach_memory, self.access, self.move]
        self.kinds += [self.sum_wide, self.decide, self.decide, self.repeat]
        self.kinds += [self.nest, self.diverge, self.wake] * self.random.randrange(3)
        self.most_trips = self.random.choice([20, 1500, 1500])

    def decide(self, depth):
        """A branch on what a lane has computed or loaded."""
        label = self.label()
        test = [f"v_cmp_lt_i32 {self.vcc}, {self.random.choice([0, 1 << 30])}, v44"]
        test.append(f"s_cbranch_{self.random.choice(['vccz', 'vccnz'])} {label}")
        inside = self.random.choice([self.access, self.reach_memory, self.compute])(depth)
        return [*self.observe(depth), *test, *inside, f"{label}:"]

    def wake(self, depth):
        """In some trips, other lanes are active for a few instructions."""
        saved = self.lane_mask(60)
        lines = [f"s_mov_{self.mask} {saved}, {self.exec}", "s_and_b32 s33, s40, 255"]
        lines += ["s_cmp_eq_u32 s33, 3", f"s_cselect_{self.mask} {self.exec}, 7, {saved}"]
        return [*lines, *self.observe(depth), f"s_mov_{self.mask} {self.exec}, {saved}"]

    def block(self, length, depth):
        if depth != 0:
            return super().block(length, depth)
        lines = []
        for _ in range(3):
            lines.append(
                f"s_mov_{self.mask} {self.exec}, {self.random.choice([1, 1, 1, 1, 0, 2, 3])}"
            )
            body = self.decide(1) + self.block(self.random.randrange(1, 4), 1)
            lines += self.loop_around(0, body, self.move(0)) + self.ticket(0)
        return lines

    def start(self):
        """The index comes from the lane's number, which the compiler does not take for an id."""
        lines = super().start()
        place = lines.index(f"{self.add} v40, s2, v0") + 1
        index = ["v_readfirstlane_b32 s46, v40", "v_mbcnt_lo_u32_b32 v40, -1, s46"]
        return [*lines[:place], *index, *lines[place:]]
