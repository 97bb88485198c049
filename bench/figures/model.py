"""A language model on llama.cpp's HIP back end, beside lavapipe and ggml's CPU code."""

import tempfile
from collections.abc import Iterator

from bench.figure import Figure, Goal, Settings, Table
from bench.model_runs import TARGET, Runs, best_rates
from clients.root import DATA

NEEDS_CLIENTS = True


def _first_tokens(settings: Settings) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=DATA) as caches:
        runs = Runs(caches, last=4, tokens=12, warms_up=False)
        cold, *warm = (runs.on_wavejit().wall_seconds for _ in range(2 + settings.rounds))
    name = "model: a process of 12 tokens"
    yield Figure(f"{name}, with a full cache", min(warm), "s")
    yield Figure(f"{name}, empty cache / full", cold / min(warm), "x", Goal("at most", 1.5))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    with tempfile.TemporaryDirectory(dir=DATA) as caches:
        last, decoded = max(6, round(18 * settings.scale)), max(4, round(16 * settings.scale))
        runs = Runs(caches, last, 1 + decoded, warms_up=True)
        cold = runs.on_wavejit("--threads", 1)
        rounds = [
            (runs.on_wavejit("--threads", 1), runs.on_wavejit(), runs.on_cpu())
            for _ in range(settings.rounds)
        ]
        one, two, cpu = map(list, zip(*rounds, strict=True))
        exact = [runs.on_wavejit("--threads", 1, matrix="exact") for _ in range(settings.rounds)]
        results = {
            "wavejit, cold": [cold],
            "wavejit, warm": one,
            "wavejit, warm, two cores": two,
            "wavejit, warm, exact matrices": exact,
            "lavapipe, cold": [runs.on_lavapipe()],
            "lavapipe, warm": [runs.on_lavapipe()],
            "ggml's CPU code": cpu,
        }
    rates = {name: best_rates(each) for name, each in results.items()}
    yield Table(
        f"SmolLM2-135M Q4_0 on {TARGET}, in tokens a second; one thread unless stated",
        ["", f"prompt of {cold.prompt_tokens}", f"decoding {cold.decoded_tokens}", "process s"],
        [[name, *rates[name], min(run.wall_seconds for run in results[name])] for name in results],
    )
    for index, work in enumerate(("prompt", "decoding")):
        ours = rates["wavejit, warm"][index]
        yield Figure(f"model, {work}", ours, "tokens/s")
        ratio, goal = ours / rates["lavapipe, warm"][index], [None, Goal("at least", 2)][index]
        yield Figure(f"model, {work}: rate / lavapipe's", ratio, "x", goal)
        share, goal = ours / rates["ggml's CPU code"][index], [Goal("at least", 35), None][index]
        yield Figure(f"model, {work}: rate / that of ggml's CPU code", 100 * share, "%", goal)
    yield from _first_tokens(settings)
    speedup = best_rates(two)[1] / best_rates(one)[1]
    yield Figure("model: decoding on two cores / --threads 1", speedup, "x", Goal("at least", 1.7))
    # The last run has the warmest cache.
    busy = one[-1].cpu_seconds / one[-1].wall_seconds
    yield Figure("model: CPU time / wall time, --threads 1, warm", busy, "x", Goal("at most", 1.2))
