"""Loading, globals, statistics, faults and stepping."""

import gc
import pickle
import weakref

import numpy as np
import pytest
import wavejit

from bench.harness.clang import compile_program
from bench.harness.launch import Launch
from bench.harness.targets import TARGETS

from .support import KERNELS, STORE, check_usable, floats, python

COUNTER = "global int total = START; kernel void add(int n) { total += n; }"


def test_a_code_object_loads_from_a_file_or_bytes():
    path = compile_program(Launch(KERNELS.read_text(), "saxpy", (1,), (32,), []), TARGETS[0])
    check_usable(wavejit.load(str(path)))
    check_usable(wavejit.Device().load(path.read_bytes()))


def test_assembly_loads_as_an_editor_saved_it():
    out = np.zeros(32, np.uint32)
    text = "\ufeff" + STORE.read_text().replace("\n", "\r\n")
    assert wavejit.Device().assemble(text).kernel()(out, block=32).wave_instructions == 6
    assert out.tolist() == list(range(100, 132))


@pytest.mark.parametrize(
    ("load", "cause"),
    [
        (lambda device: device.load("no such.hsaco"), "no such.hsaco"),
        (lambda device: device.load(None), "got None"),
        (lambda device: device.load(b"junk"), "code object"),
        (lambda device: device.load(STORE.read_text()), "assemble"),
        (lambda device: device.load(STORE)["absent"], "store"),
        (lambda device: device.load(STORE)["store\0x"], "null character"),
        (lambda device: device.assemble("v_nonsense"), "v_nonsense"),
        (lambda device: device.compile("kernel void k() { oops; }"), "oops"),
        (lambda device: device.compile("", options="-O0"), "must be a list"),
        (lambda device: device.allocate(-1), "size"),
        (lambda device: device.allocate(2**60), "out of memory"),
        (lambda device: wavejit.Device("sm_90"), "sm_90"),
    ],
)
def test_bad_input_is_named(load, cause):
    with pytest.raises(wavejit.Error, match=cause):
        load(wavejit.Device())


def test_globals_last_until_a_reset_and_outlive_the_module_object():
    module = wavejit.Device().compile(COUNTER, options=["-cl-std=CL2.0", "-DSTART=5"])
    total = module.globals["total"].numpy(np.int32)
    results = [module["add"](n, block=1) for n in (1, 2)]
    assert total == 8
    assert module.statistics.launches == 2
    assert module.statistics.wave_instructions == sum(r.wave_instructions for r in results)
    module.reset()
    del module
    gc.collect()
    assert total == 5


def test_an_array_is_held_only_while_it_is_in_use(module):
    y = floats()
    alive = weakref.ref(y)
    buffer = module.device.register(y)
    module["saxpy"](y, buffer, 1, block=32)
    del y
    assert alive() is not None
    del buffer
    assert alive() is None


def test_a_fault_has_its_fields_in_any_process(module):
    with pytest.raises(wavejit.Fault) as caught:
        module["saxpy"](floats(128), floats(101), 1, groups=2, block=64)
    fault = pickle.loads(pickle.dumps(caught.value))
    assert (fault.kind, fault.kernel, fault.argument) == ("memory fault", "saxpy", 1)
    assert (fault.workgroup, fault.wave, fault.lane) == ((1, 0, 0), 1, 5)
    assert module.code.disassemble("saxpy")[fault.offset] == fault.instruction
    check_usable(module)


def test_a_wave_can_be_read_and_changed():
    out = np.zeros(32, np.uint32)
    wave = wavejit.load(STORE).kernel().wave(out, block=32, lds=64)
    assert (wave.exec, wave.size) == (2**32 - 1, 32)
    while not wave.instruction.startswith("global_store"):
        assert wave.step() is wavejit.Step.CONTINUE
    assert wave.vgprs[0].tolist() == list(range(100, 132))
    wave.vgprs[0, 1], wave.exec, wave.scc = 7, 0b011, 1
    while wave.step():
        pass
    assert (out[:3].tolist(), wave.scc, wave.wave_instructions) == ([100, 7, 0], 1, 6)


def test_a_wave_shows_its_lds_at_a_barrier(module):
    data = np.arange(64, dtype=np.int32)
    wave = module["reverse"].wave(data, wavejit.Local(256), block=64)
    while wave.step() is wavejit.Step.CONTINUE:
        pass
    assert wave.lds.view(np.int32)[:32].tolist() == list(range(32))


def test_numpy_is_not_needed():
    script = f"""
import array, importlib.util, wavejit
assert importlib.util.find_spec("numpy") is None
out = array.array("I", [0, 0])
wavejit.load({str(STORE)!r}).kernel()(out, block=2)
print(*out)"""
    done = python("-S", "-c", script)
    assert (done.stdout, done.stderr) == ("100 101\n", "")
