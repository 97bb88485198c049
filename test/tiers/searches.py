"""Random loops whose variables mostly count, and that a lane leaves or stores in only now and then.

Beside the registers that Branches reserves:
  v47       what the last trip left
  v[56:57]  a temporary pair
"""

from .branches import Branches
from .sequence import HALF_BYTES, LOADS


class Searches(Branches):
    def row(self):
        """The lines before the loop, those that load v42, and those that step on."""
        choose = self.random.choice
        size = choose([1, 2, 4, 4, 4])
        step = choose([size] * 5 + [0, 8])
        first = choose([0] * 5 + [2 * HALF_BYTES - 3000])  # Some walk out of the buffer.
        start = ["v_and_b32 v48, 63, v40", f"v_mad_u32_u24 v48, v48, 44, {choose([0, 1, 8])}"]
        start.append(f"{self.add} v48, {first}, v48")
        wide = ["v_mov_b32 v49, s1", *self.add_wide(48, "s0", 0)]
        load, narrow = f"global_load_{LOADS[size]} v42,", [f"{self.add} v48, {step}, v48"]
        scalar = ["s_load_dword s38, s[32:33], 0", f"{self.add} v42, s38, v40"]
        step_scalar = [f"s_add_u32 s32, s32, {choose([4, 4, 0])}", "s_addc_u32 s33, s33, 0"]
        return choose(
            [
                *[(start + wide, [f"{load} v[48:49], off"], self.add_wide(48, step, 0))] * 3,
                (start, [f"{load} v48, s[0:1]"], narrow),
                (start, ["ds_read_b32 v42, v48", f"{self.add} v42, v45, v42"], narrow),
                (["s_mov_b64 s[32:33], s[0:1]"], scalar, step_scalar),
                *[([], [f"{self.add} v42, s29, v40"], [])] * 2,
            ]
        )

    def change(self):
        """Computes v42 from itself."""
        gather = ["v_and_b32 v42, 0x3ffc, v42", "global_load_dword v42, v42, s[0:1]"]
        floats = ["v_cvt_f32_u32 v42, v42", "v_rcp_f32 v42, v42", "v_fma_f32 v42, v42, v1, 0.5"]
        doubles = ["v_cvt_f64_u32 v[56:57], v42", "v_mul_f64 v[56:57], v[56:57], v[56:57]"]
        return self.random.choice(
            [
                ["v_mul_hi_u32 v42, v42, v41"],
                ["v_min_u32 v42, v42, v3", "v_bcnt_u32_b32 v42, v45, v42"],
                ["v_xor_b32 v42, v47, v42"],
                floats,
                [*doubles, "v_xor_b32 v42, v56, v57"],
                gather,
                self.compute(0),
            ]
        )

    def rarely(self):
        """Sets VCC in a few lanes."""
        return [
            "v_mul_lo_u32 v43, v42, s28",
            f"v_lshrrev_b32 v43, {self.random.choice([23, 26, 29])}, v43",
            f"v_cmp_eq_u32 {self.vcc}, 1, v43",
        ]

    def aside(self, label):
        saved = self.lane_mask(20)
        place = self.random.choice(["v_and_b32 v43, 0xffc, v42", "v_lshlrev_b32 v43, 2, v45"])
        return [
            *self.rarely(),
            f"s_and_saveexec_{self.mask} {saved}, {self.vcc}",
            f"s_cbranch_execz {label}_stored",
            place,
            "global_store_dword v43, v40, s[0:1]",
            f"{label}_stored: s_or_{self.mask} {self.exec}, {self.exec}, {saved}",
        ]

    def loop(self):
        self.labels += 1
        label, choose = f"label{self.labels}", self.random.choice
        left, entered, breaks, saved = map(self.lane_mask, [42, 44, 24, 22])
        before, load, step = self.row()
        kept = choose([[], ["v_mov_b32 v47, v45"], ["v_mov_b32 v47, v42"], self.observe(0)])
        return [
            f"s_mov_{self.mask} {self.exec}, {choose([-1, -1, 1, 0x40000010, 0x11111111])}",
            f"s_mov_{self.mask} {entered}, {self.exec}",
            *before,
            f"v_mul_u32_u24 v46, {self.random.getrandbits(6)}, v40",
            "v_and_b32 v46, 31, v46",
            "v_mul_u32_u24 v46, v46, v46",
            f"v_lshrrev_b32 v46, {choose([0, 0, 2, 5])}, v46",
            "v_mov_b32 v45, 0",
            f"s_mov_b32 s28, {self.random.getrandbits(32) | 1}",
            f"s_mov_{self.mask} {left}, {choose([0] * 4 + [17])}",
            f"{label}: s_add_u32 s29, s29, 5",
            *load,
            *(line for _ in range(self.random.randrange(3)) for line in self.change()),
            *self.aside(label) * (self.random.random() < 0.3),
            *self.rarely(),
            f"s_mov_{self.mask} {breaks}, {self.vcc}",
            f"s_mov_{self.mask} {saved}, {self.exec}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {self.vcc}",
            *[f"s_cbranch_execz {label}_broke"] * (self.random.random() < 0.7),
            *kept,
            *step,
            f"{self.add} v45, 1, v45",
            f"{label}_broke: s_or_{self.mask} {self.exec}, {self.exec}, {saved}",
            f"v_cmp_ge_u32 {self.vcc}, v45, v46",
            f"s_or_{self.mask} {self.vcc}, {self.vcc}, {breaks}",
            f"s_or_{self.mask} {left}, {self.vcc}, {left}",
            f"s_andn2_{self.mask} {self.exec}, {self.exec}, {left}",
            f"s_cbranch_execnz {label}",
            f"s_mov_{self.mask} {self.exec}, {entered}",
            f"s_and_{self.mask} {self.vcc}, {self.exec}, 5",
            *(line for each in ("v45", "v47", "s29", "v42") for line in self.keep(each)),
        ]
