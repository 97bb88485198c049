"""What shaders compute on RADV, against lavapipe and NumPy."""

import functools

import numpy as np
import pytest

from . import formats
from .support import TARGETS, on_lavapipe, on_radv

COMPARED = ("mixture", "robust", "transfers", "long_buffer", "queries")
lavapipe = functools.cache(on_lavapipe)


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("target", TARGETS)
def test_results_are_lavapipes(target, tier):
    results, messages = on_radv(*COMPARED, target=target, flags=["--tier", tier])
    assert messages == ""
    for scene, expected in lavapipe(*COMPARED).items():
        np.testing.assert_array_equal(results[scene], expected, scene)
    assert results["queries"].tolist() == [[640, 1]] * 2


@pytest.mark.parametrize("target", TARGETS)
def test_texel_buffers_in_every_format(target):
    results, messages = on_radv("texels", target=target)
    assert messages == ""
    loads, stores = results["texels"]
    assert len(loads) > 50 and len(stores) > 65
    for name, (data, values) in loads.items():
        np.testing.assert_allclose(values, formats.decode(name, data, 256), 1e-7, err_msg=name)
    for name, (values, data) in stores.items():
        name = name.replace("SCALED", "NORM")  # As measured on hardware; see docs/quirks.md.
        expected, errors = formats.stored(name, values)
        assert (abs(formats.decode(name, data, 256) - expected) <= errors).all(), name


# lavapipe 25.0 is no judge here, since its indirect dispatches keep an earlier base.
@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("target", TARGETS)
def test_each_kind_of_dispatch(target, tier):
    expected = np.zeros((8, 8, 8))
    plain = [(3, 2, 2), (4, 2, 3), (1, 1, 5), (2, 1, 4), (1, 7, 1)]
    for base, count in [((5, 3, 6), (2, 4, 1)), *(((0, 0, 0), count) for count in plain)]:
        place = tuple(slice(start, start + size) for start, size in zip(base, count, strict=True))
        expected.T[place] += 6 * np.dot(count, [1, 10, 100])
    results, _ = on_radv("dispatches", target=target, flags=["--tier", tier])
    np.testing.assert_array_equal(results["dispatches"], [expected.ravel()] * 2)


def subgroup_results(values, lanes):
    waves = values.reshape(-1, lanes).astype("i8")
    lane, index = np.arange(lanes), np.arange(len(waves))[:, None]
    total = waves.sum(1, keepdims=True)
    some = waves[:, lane % 3 == 1]
    rows = [
        index * 1000 + len(waves),
        total,
        np.maximum.accumulate(waves, 1),
        waves.cumsum(1) - waves,
        (waves % 3 == 0).sum(1, keepdims=True),
        waves[index, waves % lanes],
        waves[:, lane ^ 21],
        np.bitwise_xor.reduce(waves.reshape(len(waves), -1, 8), 2).repeat(8, 1),
        waves[:, lane ^ 3],
        waves[:, 17:18] + 1,
        total,
        (some.min(1, keepdims=True) + some[:, :1]) * (lane % 3 == 1),
    ]
    return [np.broadcast_to(row, waves.shape).ravel() for row in rows]


@pytest.mark.parametrize("tier", [1, 2])
@pytest.mark.parametrize("target", TARGETS)
def test_subgroups_and_cooperative_matrices(target, tier):
    results, _ = on_radv("subgroups", "matrices", target=target, flags=["--tier", tier])
    for lanes, (values, got) in results["subgroups"].items():
        np.testing.assert_array_equal(got, subgroup_results(values, lanes))
    # Mesa 25.0 has none for RDNA4, where llama.cpp's tests in ./dev clients use them.
    assert len(results["matrices"]) == (0 if target == "gfx1201" else 8)
    for (a, b, c), got in results["matrices"]:
        # RDNA3's sums of floats are not exact, even for small integers.
        slack = {"float32": 1e-3, "float16": 0.51}.get(got.dtype.name, 0)
        np.testing.assert_allclose(got, a.astype("f8") @ b.astype("f8").T + c, rtol=0, atol=slack)
