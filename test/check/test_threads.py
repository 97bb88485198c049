"""Races against the rule worked out in Python, and checks that run on several threads."""

import random
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import wavejit

GROUPS, WAVES, STEPS = 4, 3, 6
LDS_BYTES, GLOBAL_BYTES = 8192, 24576


@cache
def module():
    return wavejit.Device("gfx1100").load(Path(__file__).with_name("scripted.cl"))


@dataclass
class Access:
    wave: int
    step: int
    kind: int
    start: int
    stride: int

    def bytes(self):
        size = (1, 4, 16)[self.kind % 3]
        return {self.start + lane * self.stride + i for lane in range(32) for i in range(size)}

    def races_with(self, other):
        in_lds, together = self.kind >= 6, self.wave // WAVES == other.wave // WAVES
        return (
            self.wave != other.wave
            and in_lds == (other.kind >= 6)
            and max(self.kind % 6, other.kind % 6) >= 3
            and (self.step // 2 == other.step // 2 if together else not in_lds)
            and not self.bytes().isdisjoint(other.bytes())
        )


def draw(rng, wave, step, spaces, races, others):
    while True:
        kind = rng.choice(spaces) + rng.randrange(6)
        size = (1, 4, 16)[kind % 3]
        stride = size * rng.choice([0, 1, 1, 2, 3, -1])
        room = (LDS_BYTES if kind >= 6 else GLOBAL_BYTES) - 32 * abs(stride) - size
        start = rng.randrange(0, room, size) + 31 * max(-stride, 0)
        access = Access(wave, step, kind, start, stride)
        if sum(map(access.races_with, others)) == races:
            return access


def findings_of(accesses, threads):
    script = np.zeros((GROUPS * WAVES, STEPS, 4), "i4")
    for value, each in enumerate(accesses, 1):
        script[each.wave, each.step] = each.kind, each.start, each.stride, value
    checker = wavejit.Checker("race,wait")
    memory, sums = np.zeros(GLOBAL_BYTES, "u1"), np.zeros(GROUPS * WAVES * 32, "u4")
    delay = 0 if threads == 1 else 20000
    options = {"groups": GROUPS, "block": 32 * WAVES, "checker": checker, "threads": threads}
    module()["scripted"](script, memory, sums, STEPS, delay, **options)
    return checker.findings


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("spaces", [(0,), (6,), (0, 6)])
def test_one_race_among_random_accesses(spaces, threads):
    for seed in range(25):
        rng = random.Random(seed)
        places = [(wave, step) for wave in range(GROUPS * WAVES) for step in range(STEPS)]
        rng.shuffle(places)
        accesses = []
        for place in places:
            accesses.append(draw(rng, *place, spaces, 0, accesses))
        assert findings_of(accesses, threads) == [], seed
        accesses[-1] = draw(rng, *places[-1], spaces, 1, accesses[:-1])
        (other,) = filter(accesses[-1].races_with, accesses[:-1])
        found = findings_of(accesses, threads)
        assert found, seed
        for finding in found:
            waves = {each["workgroup"][0] * WAVES + each["wave"] for each in finding["accesses"]}
            assert waves == {other.wave, accesses[-1].wave}, seed


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("kernel", "roles"),
    [
        ("same_value", None),
        ("atomics", None),
        ("ticket", None),
        ("other_values", ["write", "write"]),
        ("atomic_and_store", ["write", "atomic"]),
        ("late_store", ["read", "write"]),
    ],
)
def test_two_long_workgroups(kernel, roles, threads):
    checker = wavejit.Checker("race")
    module()[kernel](np.zeros(4096, "u4"), groups=2, block=32, checker=checker, threads=threads)
    found = [
        [(each["workgroup"][0], each["role"]) for each in finding["accesses"]]
        for finding in checker.findings
    ]
    assert found == ([list(enumerate(roles))] if roles else [])
