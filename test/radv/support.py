import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from device.support import under_exec

from bench.harness.hip import ROCM
from bench.harness.paths import DOWNLOADS

TARGETS = ["gfx1100", "gfx1151", "gfx1201"]
MESA = DOWNLOADS / "mesa/usr"


def variables(driver):
    (manifest,) = (MESA / "share/vulkan/icd.d").glob(f"{driver}_icd*.json")
    return {
        "VK_DRIVER_FILES": str(manifest),
        "VK_ICD_FILENAMES": str(manifest),
        "LD_LIBRARY_PATH": f"{MESA}/lib/x86_64-linux-gnu:{ROCM}/lib",
        "MESA_VK_IGNORE_CONFORMANCE_WARNING": "true",
        "PYTHONPATH": f"{Path(__file__).parents[1]}:{os.environ['PYTHONPATH']}",
    }


def _results(run, scenes):
    with tempfile.NamedTemporaryFile() as file:
        done = run([sys.executable, "-m", "radv.scenes", file.name, *scenes])
        return pickle.load(file), done.stderr


def on_radv(*scenes, env=None, **options):
    """Returns the results by scene, and the messages."""
    env = variables("radeon") | (env or {})
    return _results(lambda words: under_exec(*words, env=env, **options), scenes)


def on_lavapipe(*scenes):
    env = os.environ | variables("lvp") | {"MESA_SHADER_CACHE_DISABLE": "true"}
    return _results(lambda words: subprocess.run(words, env=env, check=True), scenes)[0]
