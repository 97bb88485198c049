"""gfx1250's named barriers. Expected states are worked from section 5.6 of AMD's manual."""

import numpy as np
import pytest
import wavejit

from .support import gfx1250_barriers

STEPS = 11


def run_pipeline(groups, signals_early=0, **options):
    values = np.random.default_rng(0).integers(0, 1000, (groups, STEPS, 32), "u4")
    out = np.zeros((groups, 32), "u4")
    kernel = gfx1250_barriers()["pipeline"]
    kernel(values, out, STEPS, signals_early, groups=groups, block=128, **options)
    return out, np.einsum("gsl,s->gl", values, 2 * np.arange(STEPS) + 1)


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_producer_feeds_consumers(tier, threads):
    np.testing.assert_array_equal(*run_pipeline(100, tier=tier, threads=threads))


@pytest.mark.parametrize(("signals_early", "found"), [(0, set()), (1, {"race"})])
def test_a_signal_orders_only_what_came_before(signals_early, found):
    checker = wavejit.Checker("race,wait,uninit")
    run_pipeline(2, signals_early, checker=checker)
    assert {finding["check"] for finding in checker.findings} == found


def notes_of(first, second="", tier=1, barriers=None):
    """Runs two waves, and gives what the first has in s4 at each `note`."""
    source = f"""
        s_load_b64 s[0:1], s[0:1], 0; v_readfirstlane_b32 s2, v0; v_mov_b32 v1, 0; s_wait_kmcnt 0
        s_cmp_eq_u32 s2, 0; s_cbranch_scc0 second; {first}; s_endpgm
        second: {second}; s_endpgm"""
    note = "v_mov_b32 v2, s4; global_store_b32 v1, v2, s[0:1]; v_add_nc_u32 v1, 4, v1"
    source = source.replace("note_scc", "s_cselect_b32 s4, 1, 0; note").replace("note", note)
    if barriers is not None:
        source = f""".globl k; .p2align 8; k: {source}; .rodata; .p2align 6; .amdhsa_kernel k
            .amdhsa_next_free_vgpr 8; .amdhsa_next_free_sgpr 8
            .amdhsa_user_sgpr_kernarg_segment_ptr 1; .amdhsa_named_barrier_count {barriers // 4}
            .end_amdhsa_kernel"""
    out = np.zeros(first.count("note"), "u4")
    kernel = wavejit.Device("gfx1250").assemble(source.replace(";", "\n")).kernel()
    kernel(out, block=64, tier=tier)
    return out.tolist()


def state(members, signals, barriers=16):
    return barriers // 4 << 24 | signals << 16 | members << 4 | 1


@pytest.mark.parametrize("tier", [1, 2])
def test_counts(tier):
    first = """
        s_mov_b32 m0, 0x30010; s_barrier_init m0; s_get_barrier_state s4, 16; note
        s_barrier_signal_isfirst 16; note_scc; s_barrier_signal_isfirst 16; note_scc
        s_get_barrier_state s4, m0; note; s_barrier_init 16; s_get_barrier_state s4, m0; note
        s_mov_b32 m0, 0x20010; s_barrier_signal m0; s_get_barrier_state s4, m0; note
        s_barrier_signal 16; s_get_barrier_state s4, m0; note; s_get_barrier_state s4, -1; note"""
    expected = [state(3, 0), 1, 0, state(3, 2), state(3, 0), state(2, 1), state(2, 0), state(2, 0)]
    assert notes_of(first, tier=tier) == expected


@pytest.mark.parametrize("tier", [1, 2])
def test_leaving_completes_a_barrier_for_the_others(tier):
    first = """
        s_mov_b32 m0, 0x20005; s_barrier_init m0; s_barrier_join 5; s_barrier_signal 5
        s_barrier_signal -1; s_barrier_wait -1; s_barrier_wait 1; s_get_barrier_state s4, 5; note
        s_barrier_leave; note_scc"""
    second = "s_barrier_signal -1; s_barrier_wait -1; s_barrier_join 5; s_barrier_leave"
    assert notes_of(first, second, tier) == [state(1, 0), 1]


def test_a_wave_shows_the_barrier_that_it_has_joined():
    show = "s_getreg_b32 s4, hwreg(HW_REG_STATE_PRIV, 3, 6); note"
    first = f"""
        s_mov_b32 m0, 0x10003; s_barrier_signal m0; s_barrier_join 3; {show}
        s_barrier_signal 3; {show}; s_barrier_wait 1; {show}; s_barrier_join 0; {show}"""
    assert notes_of(first) == [3 << 1, 3 << 1 | 1, 3 << 1, 0]


def test_a_barrier_that_the_descriptor_lacks_is_ignored():
    first = """
        s_mov_b32 m0, 0x20005; s_barrier_join m0; s_barrier_signal m0; s_barrier_wait 1
        s_mov_b32 m0, 0x20004; s_barrier_signal m0; s_get_barrier_state s4, m0; note"""
    assert notes_of(first, barriers=4) == [state(2, 1, barriers=4)]
    with pytest.raises(wavejit.Fault, match="a barrier can never complete"):
        notes_of(first, barriers=8)
