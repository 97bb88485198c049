"""gfx1250's device model, through raw queues, since no packaged runtime knows the target."""

import json
import subprocess

import pytest

from bench.harness.clang import CLANG
from bench.harness.paths import WAVEJIT

from .support import HERE, with_raw_driver

START = """
gpu = Gpu()
symbols, queue = gpu.load({path!r}), Queue(gpu, AQL)
(out_address, out), (arguments, pointer) = gpu.allocate(), gpu.allocate()
signal, done = gpu.signal()
pointer[0], pointer[1] = split(out_address)
kernel, block = symbols["{name}.kd"][0], (64, 1, 1)
"""
END = "\nwait_until(lambda: done[2] == 0)\nprint(out.tolist())"
CLUSTERS = "extended_dispatch(kernel, arguments, signal, (2, 4, 3), (3, 1, 2), block, {})"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("code") / "gfx1250.co")
    words = [CLANG, "--offload-arch=gfx1250", "--offload-device-only", "--no-gpu-bundle-output"]
    words += ["-nogpulib", "-nogpuinc", "-O2", "-o", path, HERE / "gfx1250.hip"]
    subprocess.run(words, check=True)

    def run(name, script, target="gfx1250", **options):
        return with_raw_driver(
            START.format(path=path, name=name) + script, target=target, **options
        )

    return run


def test_the_topology():
    script = 'print(Path("/sys/class/kfd/kfd/topology/nodes/1/properties").read_text().strip())'
    lines = with_raw_driver(script, target="gfx1250").stdout.splitlines()
    found = {name: int(value) for name, value in map(str.split, lines)}
    # As in the configuration of AMD's rocjitsu.
    expected = {"gfx_target_version": 120500, "simd_count": 1024, "num_xcc": 8}
    expected |= {"cu_per_simd_array": 8, "lds_size_in_kb": 320, "wave_front_size": 32}
    assert {name: found[name] for name in expected} == expected


@pytest.mark.parametrize(
    "packet",
    [
        "dispatch(kernel, arguments, signal, (64 * groups, 1, 1), block, lds=lds)",
        "extended_dispatch(kernel, arguments, signal, (groups, 1, 1), (1, 1, 1), block, lds=lds)",
    ],
    ids=["plain", "extended"],
)
@pytest.mark.parametrize(
    ("name", "groups", "lds", "expected"),
    [
        ("squares", 5, 0, [i * i for i in range(320)]),
        ("scratch", 1, 0, [(499 - i) * i for i in range(64)]),
        ("lds", 1, 320 << 10, [sum(range(63 - i, 80 << 10, 64)) for i in range(64)]),
    ],
    ids=["squares", "scratch", "lds"],
)
def test_a_dispatch(run, packet, name, groups, lds, expected):
    done = run(name, f"groups, lds = {groups}, {lds}\nqueue.submit({packet})" + END)
    assert json.loads(done.stdout) == expected + [0] * (1024 - len(expected))


def test_clusters_start_after_their_dependency(run):
    script = f"""
earlier, value = gpu.signal()
queue.submit({CLUSTERS.format("earlier")})
time.sleep(0.3)
assert done[2] == 1 and not any(out)
value[2] = 0"""
    found = json.loads(run("clusters", script + END).stdout)
    ranks = [x % 3 + z % 2 * 3 for z in range(6) for _ in range(4) for x in range(6)]
    assert found[:288:2] == ranks and found[1:288:2] == [5] * 144 and not any(found[288:])


def test_a_capture_keeps_the_cluster(run, tmp_path):
    run("clusters", f"queue.submit({CLUSTERS.format(0)})" + END, flags=["--capture", tmp_path])
    (file,) = tmp_path.iterdir()
    report = json.loads(subprocess.check_output([WAVEJIT, "run", file, "--json", "-"]))
    assert report["matches_capture"]


@pytest.mark.parametrize(
    ("target", "shape", "cause"),
    [
        ("gfx1250", "(1, 1, 1), (17, 1, 1), block", "limit of 16 workgroups"),
        ("gfx1250", "(1, 1, 1), (2, 0, 1), block", "2x0x1 is empty"),
        ("gfx1250", "(1 << 25, 1, 1), (2, 1, 1), block", "2^32 work-items"),
        ("gfx1250", "(1, 1, 1), (1, 1, 1), block, lds=327681", "327681 bytes of LDS"),
        ("gfx1201", "(1, 1, 1), (1, 1, 1), block", "gfx1201 has no packet EXT_KERNEL_DISPATCH"),
    ],
)
def test_a_bad_dispatch_is_named(run, target, shape, cause):
    script = f"""
event = gpu.event(3)
queue.submit(extended_dispatch(kernel, arguments, signal, {shape}))
print(gpu.wait(event)[0], done[2])"""
    done = run("squares", script, target=target, status=1)
    assert done.stdout == "True 1\n" and cause in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("pm4(0x15, 1, 1, 1, 0x8005)", "only AQL packets can dispatch"),
        ("pm4(0x79, 0x19EC, 1)", "thread traces are not supported on gfx1250"),
    ],
)
def test_what_pm4_cannot_do_is_named(run, words, cause):
    script = f"event = gpu.event(3)\nQueue(gpu, PM4).submit({words})\nprint(gpu.wait(event)[0])"
    done = run("squares", script, status=1)
    assert done.stdout == "True\n" and cause in done.stderr
