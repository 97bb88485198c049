"""Random accesses to the fields of structures."""

from .phases import Phases
from .sequence import LOADS, STORES

SHAPES = [(1, 2), (1, 3), (1, 3), (1, 4), (1, 5), (1, 7), (1, 12), (2, 2), (2, 3), (2, 8)]
SHAPES += [(4, 2), (4, 3), (4, 4), (4, 6), (8, 1), (12, 1), (16, 1)]


class Fields(Phases):
    def __init__(self, seed, target):
        super().__init__(seed, target)
        self.kinds = [self.structure]

    def access(self, size, stores, offset):
        """Reaches a field of the structure at v41, in one of the ways that compilers do."""
        data = self.vgprs((size + 3) // 4)
        name = f"store_{STORES[size]}" if stores else f"load_{LOADS[size]}"
        added = self.random.choice([0, offset])
        lines, address, base = [f"{self.add} v42, {added}, v41"], "v42", "s[0:1]"
        if self.is_wide:
            lines += ["v_mov_b32 v43, s1", *self.add_wide(42, "s0", 0)]
            address, base = "v[42:43]", "off"
        operands = f"{address}, {data}" if stores else f"{data}, {address}"
        lines.append(f"global_{name} {operands}, {base} offset:{offset - added}")
        return lines + self.keep(data) * (not stores)

    def narrow(self):
        test = f"v_cmp_lt_i32 {self.vcc}, {self.vgprs()}, {self.vgprs()}"
        return [test, f"s_and_saveexec_{self.mask} {self.lane_mask(42)}, {self.vcc}"]

    def structure(self, _depth):
        """Loads or stores each field, or both. Some are left out, repeated or a structure away."""
        choose, chance = self.random.choice, self.random.random
        (size, count), self.is_wide = choose(SHAPES), chance() < 0.5
        stride = size * count
        kinds = choose([[False], [True], [False, True]])
        fields = [(stores, size * i) for stores in kinds for i in range(count)]
        if chance() < 0.2:
            fields.append((choose([False, True]), size * choose(range(2 * count))))
        if chance() < 0.5:
            self.random.shuffle(fields)
        steps = [self.access(size, *field) for field in fields[chance() < 0.1 :]]
        if chance() < 0.5:
            steps.insert(choose([0, 0, len(steps) // 2]), self.narrow())
        return [
            f"v_mul_i32_i24 v41, {choose([stride, stride, -stride])}, v40",
            f"{self.add} v41, {choose([16384, 49152])}, v41",
            f"s_mov_{self.mask} {self.lane_mask(40)}, {self.exec}",
            *[line for step in steps for line in step],
            f"s_mov_{self.mask} {self.exec}, {self.lane_mask(40)}",
        ]

    def block(self, _length, depth):
        return super().block(self.random.randrange(1, 3), depth)
