"""Random loops whose addresses follow the ids and the loops' variables.

Beside the registers that Phases reserves:
  v48...    a pair for each address that loops move
  v54       a value that starts alike in all lanes, and v55 a lane's counter
  s32       a distance that loops change
  s[34:37]  the lanes that have left a loop, and those that entered it
  s[58:59]  a 64-bit sum that often carries
"""

from .phases import Phases
from .sequence import HALF_BYTES, LOADS, STORES


class Trips(Phases):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.access, self.move] * 3 + [self.repeat, self.sum_wide]
        rare = [self.compute, self.skip, self.fields, self.ticket, self.diverge]
        rare += [self.set_exec, self.step_aside, self.quit, self.call]
        self.kinds += [kind for kind in rare if self.random.random() < 0.3]
        self.most_trips = self.random.choice([6, 6, 20, 4000])

    def grid(self):
        """Long waves would race, and tiers need not end a wave's turn at the same trip."""
        groups, block = super().grid()
        return (groups, block) if self.most_trips <= 20 else (1, min(block, self.target.wave_size))

    def access(self, _depth):
        choose = self.random.choice
        size, is_wide = (
            choose([1, 4, 4, 4, 8, 16]),
            self.random.random() < 0.2 and self.most_trips <= 20,
        )
        data, stores = self.vgprs((size + 3) // 4), self.random.random() < self.stores
        name = f"store_{STORES[size]}" if stores else f"load_{LOADS[size]}"
        bits = f"{'u' if size < 4 and not stores else 'b'}{8 * size}"
        narrow = choose(["v48", "v50", "v54"])
        address = "v[52:53]" if is_wide else "v42"
        operands = f"{address}, {data}" if stores else f"{data}, {address}"
        if is_wide:
            return [
                f"global_{name} {operands}, off offset:{choose([0, 4, 8, 12])}",
                *self.keep(data),
            ]
        lines = [f"{self.add} v42, {choose(['s32', 0])}, {narrow}"]
        lines += ["v_and_b32 v42, 0x3fff, v42"] * (self.most_trips > 20)
        space = [
            f"global_{name} {operands}, s[0:1]",
            f"ds_{['read', 'write'][stores]}_{bits} {operands}",
        ]
        return [*lines, choose(space), *self.keep(data)]

    def fields(self, _depth):
        """Four stores that could be merged, but for a load of the first among them."""
        stores = [f"global_store_dword v[42:43], v44, off offset:{4 * i}" for i in range(4)]
        load = ["global_load_dword v55, v55, s[0:1]"] * (self.random.random() < 0.7)
        lines = ["v_lshlrev_b32 v42, 4, v40", "v_mov_b32 v43, s1", *self.add_wide(42, "s0", 0)]
        lines.append("v_lshlrev_b32 v55, 4, s2")
        return [*lines, stores[0], *load, *stores[1:], *self.keep("v55")]

    def move(self, _depth):
        choose = self.random.choice
        narrow, by = choose(["v48", "v50", "v54"]), choose([4, 4, 16, -4, "s3"])
        return choose(
            [
                *[[f"{self.add} {narrow}, {by}, {narrow}"]] * 2,
                *[[f"{self.add} {narrow}, 1500, {narrow}", f"v_and_b32 {narrow}, 0x1fff, {narrow}"]]
                * 2,
                self.add_wide(52, choose([4, 16]), 0),
                [f"s_add_u32 s32, s32, {choose([4, 8])}"],
                ["v_swap_b32 v48, v50"],
                [f"v_mad_u32_u24 {narrow}, v40, {choose([4, 's32'])}, 0"],
                ["v_and_b32 v42, 4, v40", f"{self.add} {narrow}, v42, {narrow}"],
                self.keep(narrow),
            ]
        )

    def sum_wide(self, _depth):
        """The shift reads the halves as one value, so that tier 2 joins them."""
        choose = self.random.choice
        low, high = choose(["s58", "s32", 0x60000004, -4]), choose(["s59", "s32", 0, -1])
        lines = [f"s_add_u32 s58, s58, {low}", f"s_addc_u32 s59, s59, {high}"]
        # With this between them, the two sums are not one.
        lines[1:1] = choose(
            [[], [], [f"s_add_u32 s33, s58, {0x7FFFFFFF}"], ["s_cmp_lt_u32 s58, s59"]]
        )
        return [
            *lines,
            "s_lshr_b64 s[8:9], s[58:59], 20",
            *self.keep("s8"),
            *self.keep(choose(["s58", "s59"])),
        ]

    def reread(self):
        """A scalar load of what the wave stores later in the trip."""
        place = 2 * HALF_BYTES - 8
        body = [f"s_load_dword s33, s[0:1], {place}", f"{self.add} v44, s33, v44"]
        body += [f"v_mov_b32 v42, {place}", "global_store_dword v42, v44, s[0:1]"]
        return self.loop_around(2, body)

    def loop_around(self, depth, body, latch=()):
        head, end, out, counter = self.label(), self.label(), self.label(), f"s{40 + depth}"
        trips = self.random.randrange(1, self.most_trips if depth == 0 else 4)
        count = [*latch, f"s_sub_u32 {counter}, {counter}, 1"]
        jumps = [[], [], [], *(self.branch_by_wave(label) for label in (end, out))]
        body = [*self.random.choice(jumps), *body]
        start = [f"s_mov_b32 {counter}, {trips}"]
        start += self.branch_by_wave(end) * (self.random.random() < 0.1)
        if self.random.random() < 0.6:
            return [
                *start,
                f"{head}:",
                *body,
                f"{end}:",
                *count,
                f"s_cbranch_scc0 {head}",
                f"{out}:",
            ]
        rotated = [f"s_branch {head}", f"{end}:", *count, f"s_cbranch_scc1 {out}", f"{head}:"]
        return [*start, *rotated, *body, f"s_branch {end}", f"{out}:"]

    def repeat(self, depth):
        if depth == 2:
            return []
        body = self.block(self.random.randrange(2, 5), depth + 1)
        body += self.ticket(depth) * (depth == 0 and self.most_trips > 20)
        return self.loop_around(depth, body, self.move(depth))

    def diverge(self, depth):
        if depth != 1:
            return []
        head, left, entered = self.label(), self.lane_mask(34), self.lane_mask(36)
        kinds = self.random.choices([self.access, self.move], k=4)
        return [
            f"s_mov_{self.mask} {left}, 0",
            f"s_mov_{self.mask} {entered}, {self.exec}",
            "v_mov_b32 v55, v40",
            f"{head}:",
            *(line for kind in kinds for line in kind(2)),
            f"{self.add} v55, {self.random.choice([7, 100])}, v55",
            f"v_cmp_lt_u32 {self.vcc}, 200, v55",
            f"s_or_{self.mask} {left}, {self.vcc}, {left}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {left}",
            f"s_cbranch_execnz {head}",
            f"s_mov_{self.mask} {self.exec}, {entered}",
        ]

    def block(self, length, depth):
        if depth != 0:
            return super().block(length, depth)
        lines = self.reread() * (self.random.random() < 0.2)
        lines += self.loop_around(2, self.fields(2)) * (self.random.random() < 0.3)
        for _ in range(2):
            lines += self.repeat(0) + self.meet(0) * self.random.randrange(2) + self.access(0)
        return lines

    def start(self):
        steps = [self.random.choice([4, 4, 4, 8, 16, 20, "s3"]) for _ in range(3)]
        lines = [*super().start(), "s_mov_b32 s32, 0", "v_mov_b32 v54, 4096", "v_mov_b32 v53, s1"]
        lines += ["s_not_b32 s58, s2", "s_mov_b32 s59, s2"]
        lines += ["s_and_b32 s3, s2, 128", "s_lshr_b32 s3, s3, 4", "s_add_u32 s3, s3, 4"]
        for number, step in zip([48, 50, 52], steps, strict=True):
            lines += [
                f"v_mul_lo_u32 v{number}, v40, {step}",
                f"{self.add} v{number}, 4096, v{number}",
            ]
        return [*lines, *self.add_wide(52, "s0", 0)]
