"""Holds wavejit to PoCL's answer, so that no figure comes from a wrong run."""

from collections.abc import Sequence

from bench.harness.command import Result
from bench.harness.compare import check_outputs
from bench.harness.launch import Array, Launch
from bench.harness.pocl import PoclKernel
from bench.workloads import TOLERANCE


class Reference:
    """A launch that PoCL has compiled and run once."""

    def __init__(self, launch: Launch) -> None:
        self._name = launch.kernel
        kernel = PoclKernel(launch)
        kernel.run()
        self._outputs = kernel.outputs()

    def check(self, outputs: Sequence[Array], where: str = "") -> None:
        check_outputs(self._name + where, outputs, self._outputs, TOLERANCE)

    def checked(self, result: Result) -> Result:
        self.check(result.outputs)
        return result
