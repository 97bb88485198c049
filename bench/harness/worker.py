"""A Python process of its own, for a library that reads its settings as it loads."""

import multiprocessing
import os
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from unittest import mock


def start_worker(variables: Mapping[str, str]) -> ProcessPoolExecutor:
    worker = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
    with mock.patch.dict(os.environ, variables):
        worker.submit(os.getpid).result()  # The first task starts the process.
    return worker
