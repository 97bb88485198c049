"""Random assembly with barriers, and branches that only some waves or workgroups take."""

from .sequence import Sequence


class Phases(Sequence):
    SCRATCH_BYTES = 0

    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.aside = []
        self.kinds = [self.compute, self.observe, self.reach_memory, self.share, self.skip] * 2
        self.kinds += [self.meet] * 3
        rare = [self.nest, self.set_exec, self.set_mode, self.step_aside, self.quit, self.stray]
        rare.append(self.call)
        self.kinds += [kind for kind in rare if self.random.random() < 0.3]

    def label(self):
        self.labels += 1
        return f"label{self.labels}"

    def branch_by_wave(self, label, condition="scc1"):
        """Bits 5 and 6 of the index tell waves apart, and the next ones workgroups."""
        bits = self.random.choice([32, 64, 96, 128, 256, 320, 352])
        test = ["v_readfirstlane_b32 s46, v40", f"s_and_b32 s46, s46, {bits}"]
        test.append(f"s_cmp_eq_u32 s46, {self.random.choice([0, bits, bits])}")
        return [*test, f"s_cbranch_{condition} {label}"]

    def meet(self, depth):
        if depth != 0:
            return []
        signal = f"s_barrier_signal{self.random.choice(['', '_isfirst'])} -1"
        between = self.block(self.random.randrange(2), 1)
        return ["s_barrier", signal, "s_addc_u32 s8, s8, s8", *between, "s_barrier_wait -1"]

    def reach_memory(self, depth):
        return [line for line in super().reach_memory(depth) if "scratch_" not in line]

    def share(self, _depth):
        """Reaches LDS at addresses that follow the ids, and may wrap before their offset."""
        size, step = self.random.choice(
            [(32, 4), (32, -4), (32, 68), (64, 8), (128, 16), (32, 0), (32, 8)]
        )
        shift = self.random.choice([0, 0, 64])
        lines = [f"v_mul_i32_i24 v42, {step}, v40", f"{self.add} v42, {2048 - shift}, v42"]
        lines.append(f"v_sub_{self.add[6:]} v42, v42, v45")
        data, offset = self.vgprs(size // 32), shift + self.random.choice([0, 16, 160])
        access = self.random.choice([f"write_b{size} v42, {data}", f"read_b{size} {data}, v42"])
        return [f"v_mov_b32 v45, {2048 * (step >= 0)}", *lines, f"ds_{access} offset:{offset}"]

    def skip(self, depth):
        if depth == 2:
            return []
        label, end = self.label(), self.label()
        body, other = (self.block(self.random.randrange(1, 4), depth + 1) for _ in range(2))
        if self.random.random() < 0.7:
            return [*self.branch_by_wave(label), *body, f"{label}:"]
        return [
            *self.branch_by_wave(label),
            *body,
            f"s_branch {end}",
            f"{label}:",
            *other,
            f"{end}:",
        ]

    def step_aside(self, depth):
        if depth != 0:
            return []
        label, back = self.label(), self.label()
        self.aside += [f"{label}:", *self.observe(2), f"s_branch {back}"]
        return [*self.branch_by_wave(label), f"{back}:"]

    def call(self, _depth):
        """Some waves call a function, which has registers that the kernel does not name."""
        function, here, skipped = self.label(), self.label(), self.label()
        self.aside += [
            f"{function}:",
            *self.keep("v60"),
            *self.keep("s47"),
            *self.keep(self.vgprs()),
        ]
        self.aside += [f"{self.add} v44, ttmp8, v44", "v_mov_b32 v60, v40", "s_mov_b32 s47, 9"]
        self.aside.append("s_setpc_b64 s[38:39]")
        return [
            *self.branch_by_wave(skipped, self.random.choice(["scc0", "scc1"])),
            "s_getpc_b64 s[38:39]",
            f"{here}: s_add_u32 s38, s38, {function}-{here}",
            "s_addc_u32 s39, s39, 0",
            "s_swappc_b64 s[38:39], s[38:39]",
            f"{skipped}:",
        ]

    def quit(self, _depth):
        return self.branch_by_wave("quit")

    def stray(self, _depth):
        """A late wave loads from past the end of LDS, and finds zero."""
        limit = self.random.choice([260, 300, 350])
        lines = [f"v_cmp_lt_u32 {self.vcc}, {limit}, v40", "v_mov_b32 v43, 0x10000"]
        return [*lines, f"v_cndmask_b32 v42, 0, v43, {self.vcc}", "ds_read_b32 v43, v42"]

    def start(self):
        """Some programs wake the lanes that stand for no work-item."""
        return [f"s_mov_{self.mask} {self.exec}, -1"] * self.random.randrange(2) + super().start()

    def finish(self):
        return [*super().finish(), *self.aside, "quit: s_endpgm"]
