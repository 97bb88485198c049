"""The specs against AMD's pseudocode. docs/quirks.md describes the method."""

import os

import pytest

from .differences import COMPARED, DIFFERENCES, NOT_COMPARED
from .manual import TARGETS
from .sweep import Sweep

SEEDS = range(int(os.environ.get("WAVEJIT_ORACLE_SEEDS", "1")))


@pytest.mark.parametrize("generation", TARGETS)
def test_specs_agree_with_the_pseudocode(generation):
    sweep = Sweep(generation)
    for seed in SEEDS:
        sweep.run(seed)
    problems = list(sweep.failures.values())
    problems += [
        f"differences.toml no longer needs its entry for {entry.instructions}"
        for entry in (*DIFFERENCES, *NOT_COMPARED)
        if len(SEEDS) >= 4 and generation in entry.generations and entry not in sweep.needed
    ]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)
    assert len(sweep.compared) >= COMPARED[generation]
    print(f"{generation}: {len(sweep.compared)} instructions, {sweep.results} results")
