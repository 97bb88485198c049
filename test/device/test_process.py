"""How `wavejit exec` treats its command and the machine."""

import signal
import subprocess
import sys

import pytest

from bench.harness.clang import CLANG
from bench.harness.hip import exec_words
from bench.harness.paths import WAVEJIT

from .support import features, under_exec, with_raw_driver


def test_the_commands_words_and_status_pass_through():
    done = under_exec("sh", "-c", 'printf "[%s]" "$@"; exit 7', "sh", "--help", "", "--", status=7)
    assert done.stdout == "[--help][][--]" and "never opened the GPU" in done.stderr
    under_exec("sh", "-c", "kill -TERM $$", status=-signal.SIGTERM)
    assert "'absent'" in under_exec("absent", status=2).stderr
    assert "gfx1100" in under_exec("true", target="gfx803", status=2).stderr


def test_the_emulator_loads_only_when_the_gpu_is_opened():
    done = with_raw_driver("""
def is_loaded():
    return "libwavejit.so" in Path("/proc/self/maps").read_text()
print(is_loaded(), os.path.exists("/dev/kfd"), os.listdir("/dev/dri"), Gpu() and is_loaded())
""")
    assert (done.stdout, done.stderr) == ("False True ['renderD128'] True\n", "")


def test_killed_runs_do_not_pile_up(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "wavejit-exec-mine").mkdir()

    def start():
        command = [*exec_words("gfx1100"), "sh", "-c", 'echo "$WAVEJIT_EXEC"; exec sleep 100']
        process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        return process, process.stdout.readline().strip()

    (live, kept), (killed, _) = start(), start()
    killed.kill()
    killed.communicate()
    under_exec("true")
    assert set(map(str, tmp_path.iterdir())) == {kept, str(tmp_path / "wavejit-exec-mine")}
    live.terminate()
    assert live.wait() == -signal.SIGTERM
    assert [path.name for path in tmp_path.iterdir()] == ["wavejit-exec-mine"]


def test_few_descriptors_are_enough():
    assert under_exec(features(), "kernels", before="ulimit -n 64").stdout == "done\n"


def test_a_file_size_limit_is_heeded_or_named():
    assert under_exec(features(), "kernels", before="ulimit -f 2000000").stdout == "done\n"
    assert "ulimit -f" in under_exec(features(), "kernels", before="ulimit -f 100", status=9).stderr
    assert "ulimit -f" in under_exec("true", before="ulimit -f 0", status=2).stderr


def test_calls_before_the_shims_constructor(tmp_path):
    source = """#include <fcntl.h>
        #include <stdio.h>
        #include <sys/mman.h>
        __attribute__((constructor)) static void early(void) {
          int zero = open("/dev/zero", O_RDONLY);
          printf("%d", *(char*)mmap(0, 1, PROT_READ, MAP_PRIVATE, zero, 0));
        }"""
    library = tmp_path / "early.so"
    subprocess.run([CLANG, "-shared", "-fPIC", "-xc", "-", "-o", library], input=source.encode())
    script = f'LD_PRELOAD="$LD_PRELOAD:{library}" exec {sys.executable} -S -c pass'
    assert under_exec("sh", "-c", script).stdout == "0"


@pytest.mark.parametrize("variable", ["", "WAVEJIT_LIBCLC"])
def test_doctor(variable, monkeypatch):
    if variable:
        monkeypatch.setenv(variable, "/absent")
    text = subprocess.check_output([WAVEJIT, "doctor"], text=True)
    text = text[: text.index("Vulkan")].rpartition("\n")[0]  # test/radv has a Mesa of its own.
    assert ("missing" in text) == ("apt-get install clang-22" in text) == bool(variable)
