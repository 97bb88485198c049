"""llama.cpp's Vulkan shaders on RADV and wavejit, beside the same shaders on lavapipe."""

import tempfile
from collections.abc import Iterator

from bench.figure import Figure, Goal, Settings, Table
from bench.model_runs import TARGET, Runs, best_rates
from clients import llama
from clients.root import DATA

NEEDS_CLIENTS = True


def _on_radv(runs: Runs, matrix: str = "fast") -> llama.Completion:
    return runs.on_wavejit("--threads", 1, matrix=matrix, device="Vulkan0")


def measure(settings: Settings) -> Iterator[Figure | Table]:
    with tempfile.TemporaryDirectory(dir=DATA) as caches:
        last, decoded = max(6, round(18 * settings.scale)), max(4, round(16 * settings.scale))
        runs = Runs(caches, last, 1 + decoded, warms_up=True)
        results = {
            "wavejit, cold": [_on_radv(runs)],
            "wavejit, warm": [_on_radv(runs) for _ in range(settings.rounds)],
            "wavejit, warm, exact matrices": [_on_radv(runs, "exact") for _ in range(2)],
            "lavapipe, cold": [runs.on_lavapipe()],
            "lavapipe, warm": [runs.on_lavapipe()],
        }
    rates = {name: best_rates(each) for name, each in results.items()}
    seconds = {name: min(run.wall_seconds for run in each) for name, each in results.items()}
    yield Table(
        f"SmolLM2-135M Q4_0 through Vulkan on {TARGET}, in tokens a second on one thread",
        ["", "prompt", "decoding", "process s"],
        [[name, *rates[name], seconds[name]] for name in results],
    )
    for index, (work, least) in enumerate((("prompt", 15), ("decoding", 2))):
        ratio = rates["wavejit, warm"][index] / rates["lavapipe, warm"][index]
        yield Figure(f"Vulkan, {work}: rate / lavapipe's", ratio, "x", Goal("at least", least))
    ratio = seconds["wavejit, cold"] / seconds["lavapipe, cold"]
    yield Figure("Vulkan, from empty caches: time / lavapipe's", ratio, "x", Goal("at most", 0.5))
