"""Streams and events as in torch.cuda. Each launch has ended when it returns, so none waits."""

import contextlib
import time


def synchronize(*_: object, **__: object) -> None:
    pass


class Event:
    wait = synchronize = synchronize

    def __init__(self, *_: object, **__: object) -> None:
        self._seconds = 0.0

    def record(self, stream: object = None) -> None:
        self._seconds = time.perf_counter()

    def query(self) -> bool:
        return True

    def elapsed_time(self, end: "Event") -> float:
        """In milliseconds."""
        return 1000 * (end._seconds - self._seconds)


class Stream(contextlib.nullcontext[None]):
    cuda_stream = 0
    wait_event = wait_stream = synchronize = synchronize
    query = Event.query

    def is_capturing(self) -> bool:
        return False

    def __init__(self, *_: object, **__: object) -> None:
        super().__init__()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event
