"""Random code that saves and restores EXEC, mostly as compilers do and sometimes not."""

from .phases import Phases

LOGIC = ["and", "or", "xor", "andn2", "orn2", "nand", "nor", "xnor", "cselect"]


class Masks(Phases):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.paint] * 3 + [self.nest, self.diverge, self.compute, self.reach_memory]
        rare = [self.meddle, self.meddle, self.meet, self.call, self.skip]
        self.kinds += [kind for kind in rare if self.random.random() < 0.7]

    def paint(self, _depth):
        """Shows which lanes are active."""
        return [f"v_mov_b32 {self.vgprs()}, {self.random.getrandbits(32)}", *self.keep("v40")]

    def some_lanes(self):
        bits = self.random.choice([1, 3, 12, 32, 0])
        return [f"v_and_b32 v42, {bits}, v40", f"v_cmp_eq_u32 {self.vcc}, 0, v42"]

    def meddle(self, _depth):
        choose = self.random.choice
        masks = [self.exec, self.exec, self.vcc, self.lane_mask(50), self.lane_mask(52)]
        result, left, right = choose(masks), choose(masks), choose([*masks, -1, 0])
        return choose(
            [
                [f"s_{choose(LOGIC)}_{self.mask} {result}, {left}, {right}"],
                [f"s_{choose(LOGIC[:-1])}_saveexec_{self.mask} {choose(masks[2:])}, {right}"],
                [f"s_{choose(['mov', 'not', 'brev', 'wqm'])}_{self.mask} {result}, {right}"],
                [f"s_mov_b32 {choose(['exec_lo', 'exec_hi', 's50', 's51'])}, {choose([-1, 5])}"],
            ]
        )

    def diverge(self, depth):
        if depth == 2:
            return []
        label, saved = self.label(), self.lane_mask(50 + 2 * depth)
        body = self.block(self.random.randrange(1, 5), depth + 1)
        restore = f"s_or_{self.mask} {self.exec}, {self.exec}, {saved}"
        if self.random.random() < 0.5:
            narrow = f"s_and_saveexec_{self.mask} {saved}, {self.vcc}"
            branch = f"s_cbranch_execz {label}"
            return [*self.some_lanes(), narrow, branch, *body, f"{label}:", restore]
        return [
            f"s_mov_{self.mask} {saved}, 0",
            f"s_mov_b32 s{54 + depth}, 2",
            f"{label}:",
            *body,
            *self.some_lanes(),
            f"s_or_{self.mask} {saved}, {self.vcc}, {saved}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {saved}",
            f"s_sub_u32 s{54 + depth}, s{54 + depth}, 1",
            f"s_cbranch_scc0 {label}",
            restore,
        ]
