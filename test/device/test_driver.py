"""The driver's own interface: descriptors, queues and packets."""

import pytest

from .support import with_raw_driver

HARDWARE_EXCEPTION, MEMORY_EXCEPTION = 3, 8


def test_descriptors_follow_dup_and_dup2():
    with_raw_driver("""
first = os.open("/dev/kfd", os.O_RDWR)
copy = os.dup(first)
os.close(first)
assert ioctl(copy, 1, "2I", 0, 0) == (1, 15)
reader, writer = os.pipe()
os.dup2(reader, copy)
os.write(writer, b"x")
assert os.read(copy, 1) == b"x"
try:
    ioctl(copy, 1, "2I", 0, 0)
    sys.exit("a pipe answered")
except OSError:
    pass
""")


def test_a_child_forked_after_use_gets_its_own_gpu():
    with_raw_driver("""
def copies():
    gpu = Gpu()
    address, words = gpu.allocate()
    Queue(gpu, SDMA).submit([5, *split(address), 7])
    wait_until(lambda: words[0] == 7)
copies()
if os.fork() == 0:
    copies()
    os._exit(0)
assert os.wait()[1] == 0
""")


def test_a_thread_that_repeats_a_stale_age_is_answered_but_cannot_spin():
    with_raw_driver("""
import resource
gpu = Gpu()
event = gpu.event(0, auto_reset=True)
assert gpu.age_after_wait(event, 1, milliseconds=1) is None
for age in (2, 3):
    ioctl(gpu.kfd, 0x0A, "2I", event, 0)
    assert gpu.age_after_wait(event, 1) == gpu.age_after_wait(event, 1, milliseconds=0) == age
    assert gpu.age_after_wait(event, age, milliseconds=1) is None
sleeps = resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw
assert [gpu.age_after_wait(event, 1) for _ in range(5)] == [3] * 5
assert resource.getrusage(resource.RUSAGE_THREAD).ru_nvcsw > sleeps
""")


@pytest.mark.parametrize("milliseconds", [600_000, 2**32 - 1])
def test_a_signal_ends_a_wait(milliseconds):
    script = f"""
import signal
gpu = Gpu()
signal.signal(signal.SIGALRM, lambda *_: os._exit(7))
signal.setitimer(signal.ITIMER_REAL, 0.1)
gpu.wait(gpu.event(0), {milliseconds})
"""
    with_raw_driver(script, status=7)


def test_what_rocm_smi_and_libdrm_ask_for():
    script = """
for node, card in ((1, "card0"), (2, "card1")):
    text = Path(f"/sys/class/kfd/kfd/topology/nodes/{node}/properties").read_text()
    fields = dict(map(str.split, text.splitlines()))
    assert fields["domain"] == fields["hive_id"] == "0"
    names = os.listdir(f"/sys/class/drm/{card}/device/drm")
    assert sorted(names) == [card, "renderD" + fields["drm_render_minor"]]
    assert Path(f"/sys/class/drm/{card}/device/vendor").read_text() == "0x1002\\n"
count = ctypes.c_uint32(9)
query = struct.pack("Q2I16x", ctypes.addressof(count), 4, 3)
fcntl.ioctl(Gpu().render, 1 << 30 | len(query) << 16 | ord("d") << 8 | 0x45, query)
assert count.value == 1  # Of graphics engines.
"""
    assert with_raw_driver(script, flags=["--gpus", 2]).stderr == ""


def test_an_unknown_ioctl_is_named():
    done = with_raw_driver('ioctl(Gpu().kfd, 0x77, "Q", 0)', status=1)
    assert "ioctl 0x77" in done.stderr and "OSError" in done.stderr


@pytest.mark.parametrize(
    ("kind", "words", "name"),
    [("PM4", "pm4(0x99, 0)", "opcode 0x99"), ("SDMA", "[99]", "99"), ("AQL", "[9] * 16", "type 9")],
)
def test_an_unknown_packet_is_named_and_reaches_the_program(kind, words, name):
    script = f"""
gpu = Gpu()
event = gpu.event({HARDWARE_EXCEPTION})
assert not gpu.wait(event, 1)[0]
Queue(gpu, {kind}).submit({words})
print(gpu.wait(event)[0])
"""
    done = with_raw_driver(script, status=1)
    assert done.stdout == "True\n" and name in done.stderr and kind in done.stderr


def test_a_copy_past_its_memory_is_a_fault():
    script = f"""
gpu = Gpu()
event, (address, _) = gpu.event({MEMORY_EXCEPTION}), gpu.allocate()
Queue(gpu, SDMA).submit([1, 4999, 0, *split(address), *split(address)])
print(gpu.wait(event) == (True, address + 4096))
"""
    assert with_raw_driver(script, status=1).stdout == "True\n"


def test_a_waiting_queue_does_not_stall_another():
    with_raw_driver("""
gpu = Gpu()
address, words = gpu.allocate()
compute, copy = Queue(gpu, PM4), Queue(gpu, SDMA)
wait = pm4(0x3C, 0x13, *split(address), 5, 0xFFFFFFFF, 4)
clock = pm4(0x49, 0, 3 << 29, *split(address + 16), 0, 0, 0)
compute.submit(wait + clock + pm4(0x37, 5 << 8, *split(address + 4), 6))
time.sleep(0.05)
assert words[1] == 0
for i in range(300):  # More than once round the ring.
    copy.submit([11 | 2 << 30, *split(address + 32), i, 4])
    wait_until(lambda: copy.state[32] == 4 * copy.written)
copy.submit([5, *split(address), 5])
wait_until(lambda: words[1] == 6)
assert words[4:6].tolist() != [0, 0] and words[8:11].tolist() == [299, 299, 0]
""")


@pytest.mark.parametrize("tier", ["1", "2"])
def test_replaced_code_is_translated_again(tier):
    script = """
gpu = Gpu()
(code, text), (address, words), queue = gpu.allocate(), gpu.allocate(), Queue(gpu, PM4)
for value in (11, 22):
    # v_mov_b32 v1, value; global_store_b32 v0, v1, s[0:1]; s_endpgm
    for i, word in enumerate([0x7E0202FF, value, 0xDC6A0000, 0x00000100, 0xBFB00000]):
        text[i] = word
    registers = {0x207: (1, 1, 1), 0x20C: split(code >> 8), 0x212: (0, 4), 0x240: split(address)}
    for register, values in registers.items():
        queue.submit(pm4(0x76, register, *values))
    queue.submit(pm4(0x15, 1, 1, 1, 0x8005))
    wait_until(lambda: words[0] == value)
"""
    with_raw_driver(script, flags=["--tier", tier])
