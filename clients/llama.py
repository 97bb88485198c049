"""Has llama.cpp continue a prompt greedily, for the model's test and its benchmark."""

import re
from dataclasses import dataclass

from clients.model import MODEL

# The answer and the log would otherwise be interleaved.
_SCRIPT = """exec 2>&1; TIMEFORMAT='times: %R %U %S'
time "$@" >/tmp/answer 2>/tmp/log; status=$?
echo "answer: <$(cat /tmp/answer)>"; cat /tmp/log; exit $status"""
_OUTPUT = re.compile(
    r"times: (\S+) (\S+) (\S+)\nanswer: <(.*?)>\n"
    r".*prompt eval time = *(\S+) ms / *(\d+).* eval time = *(\S+) ms / *(\d+)",
    re.S,
)


@dataclass(frozen=True)
class Completion:
    text: str
    prompt_tokens: int
    prompt_seconds: float
    decoded_tokens: int
    decode_seconds: float
    wall_seconds: float
    cpu_seconds: float


def chat(question: str) -> str:
    return f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"


def command(device: str, prompt: str, tokens: int, warm_up: bool = False) -> list[object]:
    """`device` is ROCm0, Vulkan0, or none for ggml's CPU code."""
    words: list[object] = ["llama-completion", "--model", MODEL, "--device", device]
    words += ["--gpu-layers", "all", "--fit", "off", "--threads", 1, "--ctx-size", 256]
    words += ["--temp", 0, "--no-conversation", "--no-display-prompt", "--perf"]
    words += ["--warmup" if warm_up else "--no-warmup"]
    words += ["--predict", tokens, "--prompt", prompt]
    return ["bash", "-c", _SCRIPT, "bash", *words]


def read(output: str) -> Completion | None:
    """Returns None unless the run came to its end."""
    found = _OUTPUT.search(output)
    if not found:
        return None
    wall, user, system, prompt_ms, decode_ms = map(float, found.group(1, 2, 3, 5, 7))
    prompt, decoded = map(int, found.group(6, 8))
    return Completion(
        found[4], prompt, prompt_ms / 1e3, decoded, decode_ms / 1e3, wall, user + system
    )
