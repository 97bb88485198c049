"""A language model answers through llama.cpp's HIP back end as it does through the CPU's."""

import functools
from collections.abc import Iterator

from bench.harness.process import output_of
from clients import llama
from clients.root import in_root
from clients.suite import PASSED, PREBUILT_TARGETS, Batch, Sample, Verdict

TARGETS = PREBUILT_TARGETS
COUNT = 2
# The back ends round differently, so the answers must be ones where no two tokens nearly tie.
QUESTIONS = (
    "What is the capital of France?",
    "What is the capital of Japan?",
    "Which planet is the largest in the solar system?",
    "What is the chemical symbol for gold?",
)
_TOKENS = 7


def judge(expected: str, output: str) -> Verdict | None:
    answer = llama.read(output)
    if answer is None:
        return None
    if answer.text != expected:
        return Verdict("failed", f"the answer is {answer.text!r}, and the CPU's is {expected!r}")
    return PASSED


def batches(sample: Sample, device: str = "ROCm0") -> Iterator[Batch]:
    for question in sample.choose(QUESTIONS, QUESTIONS):
        on_cpu, on_gpu = (llama.command(d, llama.chat(question), _TOKENS) for d in ("none", device))
        expected = llama.read(output_of(in_root(on_cpu)))
        if expected is None or not expected.text.strip():
            raise RuntimeError(f"the CPU back end gave no answer to {question!r}")
        yield Batch.of_one(question, on_gpu, functools.partial(judge, expected.text))
