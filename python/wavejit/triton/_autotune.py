"""Chooses an autotuner's configuration by its number, since emulated time says nothing of a GPU's.

Triton's own code still prunes the configurations and calls their hooks.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

from ._interface import Autotuner
from ._session import Purpose, Session, purpose


def _score(tuner: Any, session: Session, kernel_call: Callable[[], object]) -> list[float]:
    """Stands for a configuration's times. The lowest wins, and infinity does not fit the GPU."""
    __tracebackhide__ = True
    # Each call of the autotuner has its own dictionary of arguments.
    arguments, fitting = vars(tuner).get("_wavejit_fitting", (None, 0))
    if arguments is not tuner.nargs:
        fitting = 0
    wanted = session.autotune
    if wanted != "all" and fitting > wanted:
        session.has_later_configurations = True
        return [math.inf] * 3
    token = purpose.set(Purpose.TRY if wanted == "all" else Purpose.COMPILE)
    try:
        kernel_call()
    finally:
        purpose.reset(token)
    tuner._wavejit_fitting = tuner.nargs, fitting + 1
    return [fitting + 1 if wanted == "all" else 1 / (fitting + 1)] * 3


@functools.cache
def take_over(current_session: Callable[[], Session | None]) -> None:
    """While there is no session, Triton's autotuner is as it was."""
    run, bench, check_disk_cache = Autotuner.run, Autotuner._bench, Autotuner.check_disk_cache

    @functools.wraps(run)
    def run_anew(tuner: Any, *arguments: Any, **named: Any) -> Any:
        __tracebackhide__ = True
        session = current_session()
        tuning = session and session.tuning
        if vars(tuner).get("_wavejit_tuning") is not tuning:
            tuner._wavejit_tuning, tuner.cache = tuning, {}
        try:
            return run(tuner, *arguments, **named)
        finally:
            vars(tuner).pop("_wavejit_fitting", None)

    @functools.wraps(bench)
    def bench_by_number(tuner: Any, *arguments: Any, **named: Any) -> Any:
        __tracebackhide__ = True
        session = current_session()
        if session is None:
            return bench(tuner, *arguments, **named)
        own = vars(tuner).get("do_bench")
        tuner.do_bench = lambda kernel_call, **_: _score(tuner, session, kernel_call)
        try:
            return bench(tuner, *arguments, **named)
        finally:
            del tuner.do_bench
            if own is not None:
                tuner.do_bench = own

    @functools.wraps(check_disk_cache)
    def keep_off_disk(tuner: Any, key: Any, configs: Any, benchmark: Callable[[], None]) -> Any:
        # A real GPU that shares the cache would take our scores for its times.
        if current_session() is None:
            return check_disk_cache(tuner, key, configs, benchmark)
        benchmark()
        return False

    Autotuner.run, Autotuner._bench = run_anew, bench_by_number
    Autotuner.check_disk_cache = keep_off_disk
