"""A pytest plugin: a device for each test and target, Triton on it, and faults in reports."""

from collections.abc import Generator
from typing import Any

import pytest

from . import _pytest_triton
from ._device import Device
from ._engine import DEFAULT_TARGET, targets
from ._errors import Cancelled, Fault, InputError

_TARGETS = pytest.StashKey[list[str]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("wavejit").addoption(
        "--wavejit-target",
        action="append",
        metavar="TARGET",
        help=f"run each test that uses a device on this GPU, or on 'all' (default {DEFAULT_TARGET})"
        "; may be repeated",
    )
    _pytest_triton.add_options(parser.getgroup("wavejit"))
    parser.addini("wavejit_targets", "the targets if --wavejit-target is not given", type="args")


def _set_up(config: pytest.Config, options: Any) -> None:
    if _TARGETS in config.stash:
        return
    given = options.wavejit_target or config.getini("wavejit_targets")
    chosen = [each for name in given for each in (targets() if name == "all" else [name])]
    for target in chosen:
        try:
            Device(target)
        except InputError as error:
            raise pytest.UsageError(f"--wavejit-target: {error}") from None
    config.stash[_TARGETS] = list(dict.fromkeys(chosen)) or [DEFAULT_TARGET]
    _pytest_triton.set_up(config, options, config.stash[_TARGETS])


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    # A suite's conftest.py may look for a GPU.
    if early_config.known_args_namespace.wavejit_triton:
        _set_up(early_config, early_config.known_args_namespace)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers", "wavejit_targets(*targets): skip the test on every other target"
    )
    _set_up(config, config.option)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "wavejit_target" not in metafunc.fixturenames:
        return
    for mark in metafunc.definition.iter_markers("parametrize"):
        names = mark.args[0] if mark.args else mark.kwargs["argnames"]
        if "wavejit_target" in (
            names.replace(",", " ").split() if isinstance(names, str) else names
        ):
            return
    metafunc.parametrize("wavejit_target", metafunc.config.stash[_TARGETS], scope="session")


@pytest.fixture
def wavejit_device(wavejit_target: str, request: pytest.FixtureRequest) -> Device:
    """A new device. The test runs once for each --wavejit-target."""
    mark = request.node.get_closest_marker("wavejit_targets")
    if mark is not None and wavejit_target not in mark.args:
        pytest.skip(f"only for {', '.join(mark.args)}")
    return Device(wavejit_target)


@pytest.fixture
def device(wavejit_device: Device) -> Device:
    """`wavejit_device`, for a suite that has no `device` of its own."""
    return wavejit_device


def _find_fault(error: BaseException | None) -> Fault | None:
    seen = set()
    while error is not None and id(error) not in seen:
        if isinstance(error, Fault):
            return error
        if isinstance(error, Cancelled):
            return error.where
        seen.add(id(error))
        error = error.__cause__ or error.__context__
    return None


def _describe(fault: Fault) -> str:
    fields = {
        "kind": fault.kind,
        "kernel": fault.kernel,
        "cause": fault.cause,
        "instruction": fault.instruction or None,
        "pc": f"{fault.pc:#x} (entry{fault.offset:+#x})",
        "workgroup": fault.workgroup,
        "wave": fault.wave,
        "lane": fault.lane,
        "address": None if fault.address is None else hex(fault.address),
    }
    return "\n".join(f"{name:12}{value}" for name, value in fields.items() if value is not None)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
    report = (yield).get_result()
    fault = _find_fault(call.excinfo.value) if call.excinfo and report.failed else None
    # A section of the traceback, unlike one of the report, is in JUnit XML too.
    if fault is not None and hasattr(report.longrepr, "addsection"):
        report.longrepr.addsection("wavejit fault", _describe(fault))
