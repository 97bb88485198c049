"""Runs a language model through llama.cpp: on wavejit, on lavapipe and on ggml's CPU code."""

from collections.abc import Callable

from bench.harness.process import on_cores, output_of
from clients import llama
from clients.root import in_root, on_fake_gpu

TARGET = "gfx1100"


class Runs:
    """Runs of one prompt, each of which must give the answer of ggml's CPU code."""

    def __init__(self, caches: str, last: int, tokens: int, warms_up: bool) -> None:
        # Up to 18, this is 64 tokens. The next is never in doubt, so all back ends agree.
        self._prompt = "Count" + "".join(f" {number + 1}," for number in range(last))
        self._tokens, self._warms_up = tokens, warms_up
        self._caches, self._answer = caches, ""
        self._devices_seen: set[str] = set()
        self._answer = self.on_cpu().text

    def _run(
        self, device: str, wrap: Callable[[list[object]], list[str]], driver: str = ""
    ) -> llama.Completion:
        # A warm-up keeps the loading of kernels out of the rates, where a cold run must count it.
        warm_up = self._warms_up and driver + device in self._devices_seen
        command = llama.command(device, self._prompt, self._tokens, warm_up)
        self._devices_seen.add(driver + device)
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
        return self._run(
            "Vulkan0", lambda words: in_root(words, {**variables, **cache}), "lavapipe"
        )

    def on_wavejit(
        self, *more: object, matrix: str = "fast", device: str = "ROCm0"
    ) -> llama.Completion:
        options = ["--matrix", matrix, *more]
        cache = {"WAVEJIT_CACHE_DIR": f"{self._caches}/wavejit"}
        return self._run(device, lambda words: on_fake_gpu(words, TARGET, options, cache))


def best_rates(runs: list[llama.Completion]) -> tuple[float, float]:
    """The best tokens a second, for the prompt and for decoding."""
    return (
        max(run.prompt_tokens / run.prompt_seconds for run in runs),
        max(run.decoded_tokens / run.decode_seconds for run in runs),
    )
