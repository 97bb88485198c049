import torch
import triton
import triton.language as tl


def prune(configs, arguments, **_):
    return [each for each in configs if each.kwargs["STEP"] != 100]


@triton.autotune(
    [
        triton.Config({"STEP": step}, pre_hook=lambda given: given["mark"].fill_(given["STEP"]))
        for step in (100, -1, 2, 3)
    ],
    key=[],
    prune_configs_by={"early_config_prune": prune},
    cache_results=True,
)
@triton.heuristics({"ONE": lambda given: given["total"].numel()})
@triton.jit
def add(total, mark, STEP: tl.constexpr, ONE: tl.constexpr):
    tl.static_assert(STEP > 0)
    tl.atomic_add(total, ONE * tl.load(mark))


def test_the_first_that_fits_runs_once():
    total, mark = torch.zeros(2, 1, dtype=torch.int32, device="cuda")
    add[(1,)](total, mark)
    assert total.item() == 2
