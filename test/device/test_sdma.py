"""Variants of the copy engine's packets, with the layouts of ROCr's sdma_registers.h."""

import pytest

from .support import with_raw_driver

START = """
gpu = Gpu()
(a, first), (b, second), (c, third) = (gpu.allocate() for _ in range(3))
for i in range(1024):
    first[i], second[i], third[i] = i, 2000 + i, 4000 + i
queue = Queue(gpu, SDMA)
def run(words):
    queue.submit(words)
    wait_until(lambda: queue.state[32] == 4 * queue.written)
"""


def test_a_broadcast_reaches_two_places():
    script = """
run([1 | 1 << 27, 39, 0, *split(a), *split(b), *split(c)])
assert second[:11].tolist() == [*range(10), 2010] and third[:11].tolist() == [*range(10), 4010]
"""
    with_raw_driver(START + script)


@pytest.mark.parametrize(("target", "at"), [("gfx942", 16), ("gfx1250", 8)])
def test_a_swap_exchanges(target, at):
    script = f"""
run([0x901, 399, 0, *split(a), *split(b + 4 * {at})])
assert first.tolist() == [*range(2000 + {at}, 2100 + {at}), *range(100, 1024)]
assert second.tolist() == [*range(2000, 2000 + {at}), *range(100), *range(2100 + {at}, 3024)]
"""
    with_raw_driver(START + script, target=target)


@pytest.mark.parametrize(("target", "rest"), [("gfx1201", 4), ("gfx1250", 5)])
def test_the_length_of_a_cache_request(target, rest):
    script = f"run([0x111, *[0xFF] * {rest}, 5, *split(a), 7])\nassert first[0] == 7"
    with_raw_driver(START + script, target=target)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("1 | 1 << 16, 3, 0, *split(a), *split(b)", "copy that encrypts"),
        ("1 | 1 << 20, 3, 0, *split(a), *split(b)", "indirect address"),
        ("1 | 1 << 25, 3, 0, *split(a), *split(b)", "backwards"),
        ("1 | 1 << 31, 3, 0, *split(a), *split(b)", "waits or signals"),
        ("0x901 | 1 << 30, 3, 0, *split(a), *split(b)", "waits or signals"),
        ("1, 3, 2 << 24, *split(a), *split(b)", "order of bytes"),
        ("1 | 1 << 27, 3, 2 << 8, *split(a), *split(c), *split(b)", "order of bytes"),
        ("0x401, *split(a), 0, 0, 0, *split(b), 0, 0, 0, 3, 2 << 16", "order of bytes"),
        ("11 | 2 << 16, *split(b), 7, 3", "order of bytes"),
        ("0x901, 3, 0, *split(a + 32), *split(b)", "multiples of 64"),
        ("0xA01, 3, 0, *split(a), *split(b)", "multicast"),
        ("0x205, *split(b), 7, 7", "fence of 64 bits"),
        ("0x508, *split(b), 0, 0, 0, 0, 0", "poll of 64 bits"),
    ],
)
def test_another_variant_is_named_and_writes_nothing(words, cause):
    script = f"event = gpu.event(3)\nqueue.submit([{words}])\nprint(gpu.wait(event)[0], second[0])"
    done = with_raw_driver(START + script, status=1)
    assert done.stdout == "True 2000\n" and cause in done.stderr
