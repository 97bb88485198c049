"""A language model through llama.cpp: on wavejit, on lavapipe and on ggml's CPU code."""

import tempfile
from collections.abc import Callable, Iterator

from bench.figure import Figure, Goal, Settings, Table
from bench.harness.process import on_cores, output_of
from clients import llama
from clients.root import DATA, in_root, on_fake_gpu

NEEDS_CLIENTS = True
TARGET = "gfx1100"


class _Runs:
    """Runs of one prompt, each of which must give the answer of ggml's CPU code."""

    def __init__(self, caches: str, last: int, tokens: int, warms_up: bool) -> None:
        # Up to 18, this is 64 tokens. The next is never in doubt, so all back ends agree.
        self._prompt = "Count" + "".join(f" {number + 1}," for number in range(last))
        self._tokens, self._warms_up = tokens, warms_up
        self._caches, self._answer = caches, ""
        self._devices_seen: set[str] = set()
        self._answer = self.on_cpu().text

    def _run(self, device: str, wrap: Callable[[list[object]], list[str]]) -> llama.Completion:
        # A warm-up keeps the loading of kernels out of the rates, where a cold run must count it.
        warm_up = self._warms_up and device in self._devices_seen
        command = llama.command(device, self._prompt, self._tokens, warm_up)
        self._devices_seen.add(device)
        output = output_of(on_cores(2, wrap(command)))
        done = llama.read(output)
        if done is None or done.decoded_tokens != self._tokens - 1:
            raise RuntimeError(f"{output}llama.cpp did not finish its answer on {device}")
        if self._answer not in ("", done.text):
            raise AssertionError(f"{device} answers {done.text!r}, and the CPU {self._answer!r}")
        return done

    def on_cpu(self) -> llama.Completion:
        return self._run("none", in_root)

    def on_lavapipe(self) -> llama.Completion:
        variables = {"GGML_VK_VISIBLE_DEVICES": 0, "LP_NUM_THREADS": 1}
        cache = {"MESA_SHADER_CACHE_DIR": f"{self._caches}/mesa"}
        return self._run("Vulkan0", lambda words: in_root(words, {**variables, **cache}))

    def on_wavejit(self, *more: object, matrix: str = "fast") -> llama.Completion:
        options = ["--matrix", matrix, *more]
        cache = {"WAVEJIT_CACHE_DIR": f"{self._caches}/wavejit"}
        return self._run("ROCm0", lambda words: on_fake_gpu(words, TARGET, options, cache))


def _rates(runs: list[llama.Completion]) -> tuple[float, float]:
    """The best tokens a second, for the prompt and for decoding."""
    return (
        max(run.prompt_tokens / run.prompt_seconds for run in runs),
        max(run.decoded_tokens / run.decode_seconds for run in runs),
    )


def _first_tokens(settings: Settings) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory(dir=DATA) as caches:
        runs = _Runs(caches, last=4, tokens=12, warms_up=False)
        cold, *warm = (runs.on_wavejit().wall_seconds for _ in range(2 + settings.rounds))
    name = "model: a process of 12 tokens"
    yield Figure(f"{name}, with a full cache", min(warm), "s")
    yield Figure(f"{name}, empty cache / full", cold / min(warm), "x", Goal("at most", 1.5))


def measure(settings: Settings) -> Iterator[Figure | Table]:
    with tempfile.TemporaryDirectory(dir=DATA) as caches:
        last, decoded = max(6, round(18 * settings.scale)), max(4, round(16 * settings.scale))
        runs = _Runs(caches, last, 1 + decoded, warms_up=True)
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
    rates = {name: _rates(each) for name, each in results.items()}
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
    speedup = _rates(two)[1] / _rates(one)[1]
    yield Figure("model: decoding on two cores / --threads 1", speedup, "x", Goal("at least", 1.7))
    # The last run has the warmest cache.
    busy = one[-1].cpu_seconds / one[-1].wall_seconds
    yield Figure("model: CPU time / wall time, --threads 1, warm", busy, "x", Goal("at most", 1.2))
