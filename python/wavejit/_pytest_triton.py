"""pytest --wavejit-triton."""

import importlib
from typing import Any

import pytest
from _pytest.runner import runtestprotocol

from ._errors import Error

_TARGET = "wavejit_target"


def add_options(group: pytest.OptionGroup) -> None:
    group.addoption(
        "--wavejit-triton",
        action="store_true",
        help='run Triton kernels on wavejit, and let "cuda" mean the CPU',
    )
    group.addoption(
        "--wavejit-check",
        default="",
        metavar="race,wait,uninit,memory",
        help="with --wavejit-triton, fail a test whose kernels have these kinds of bug",
    )
    group.addoption(
        "--wavejit-autotune",
        default="0",
        metavar="N|all",
        help="with --wavejit-triton, the configuration that autotuners choose (default 0);"
        " 'all' repeats each test for every one",
    )
    group.addoption(
        "--wavejit-matrix",
        default="exact",
        choices=["exact", "fast"],
        help="with --wavejit-triton, how matrix products add up (default exact)",
    )


class _Suite:
    def __init__(self, options: Any, targets: list[str]) -> None:
        self._targets = targets
        self._checks = options.wavejit_check
        self._matrix = options.wavejit_matrix
        self._tries_all = options.wavejit_autotune == "all"
        rule = "0" if self._tries_all else options.wavejit_autotune
        self._rule = int(rule) if rule.isdecimal() else rule
        self._session = self._activate(targets[0])
        self._counted = self._launches = 0

    def _activate(self, target: str) -> Any:
        activate = importlib.import_module("wavejit.triton").activate
        return activate(
            target, cuda=True, checks=self._checks, autotune=self._rule, matrix=self._matrix
        )

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if len(self._targets) > 1 and _TARGET not in metafunc.fixturenames:
            metafunc.fixturenames.insert(0, _TARGET)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> bool | None:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        target = parameters.get(_TARGET, self._targets[0])
        if target != self._session.device.target:
            self._session, self._counted = self._activate(target), 0
        if not self._tries_all:
            return None
        item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
        for report in self._run_each_configuration(item, nextitem):
            item.ihook.pytest_runtest_logreport(report=report)
        item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
        return True

    def _run_each_configuration(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> list[pytest.TestReport]:
        """Gives the reports of the first run that fails, or else of the last."""
        number = launches = 0
        while True:
            self._session.retune(number)
            reports = runtestprotocol(item, log=False, nextitem=nextitem)
            launches += sum(getattr(report, "wavejit_launches", 0) for report in reports)
            failed = [report for report in reports if report.failed]
            if failed or not self._session.has_later_configurations:
                break
            number += 1
        for report in failed:
            report.sections.append(("wavejit", f"This was with --wavejit-autotune {number}."))
        for report in reports:
            vars(report)["wavejit_launches"], launches = launches, 0
        return reports

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self) -> Any:
        # A report's attributes reach xdist's controller.
        report = (yield).get_result()
        report.wavejit_launches = self._session.launches - self._counted
        self._counted = self._session.launches

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._launches += getattr(report, "wavejit_launches", 0)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_line(
            f"wavejit: {self._launches} Triton launches on {', '.join(self._targets)}"
        )


def set_up(config: pytest.Config, options: Any, targets: list[str]) -> None:
    if not options.wavejit_triton:
        if options.wavejit_check or options.wavejit_autotune != "0":
            raise pytest.UsageError("--wavejit-check and --wavejit-autotune need --wavejit-triton")
        return
    try:
        config.pluginmanager.register(_Suite(options, targets), "wavejit-triton")
    except (Error, ImportError) as error:
        raise pytest.UsageError(f"--wavejit-triton: {error}") from None
