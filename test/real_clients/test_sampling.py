"""Which cases a seed chooses."""

from pathlib import Path

import numpy as np

from clients.suite import Sample

CASES = range(10_100)
KINDS = ["common"] * 10_000 + ["rare"] * 100


def choose(count, seed=0, target="gfx1100", is_small=True):
    return Sample(target, seed, count, Path()).choose(CASES, KINDS, is_small)


def test_the_seed_and_the_target_decide():
    assert choose(50) == choose(50) == sorted(set(choose(50)))
    assert choose(50, seed=1) != choose(50) != choose(50, target="gfx90a")


def test_a_larger_sample_holds_the_smaller():
    assert set(choose(50)) < set(choose(51))


def test_a_rare_kind_is_not_crowded_out():
    # It has a hundredth of the cases, and so about a tenth of the sample.
    assert 12 <= sum(case >= 10_000 for case in choose(300)) <= 40


def test_only_a_full_run_has_the_large_cases():
    is_small = np.arange(len(CASES)) < 20
    assert choose(50, is_small=is_small) == list(range(20))
    assert choose(None, is_small=is_small) == list(CASES)
