"""Holds wavejit to PoCL's answer, so that no figure comes from a wrong run."""

from bench.harness.command import Result
from bench.harness.compare import check_outputs
from bench.harness.launch import Launch
from bench.harness.pocl import PoclKernel
from bench.workloads import TOLERANCE


class Reference:
    """A launch that PoCL has compiled and run once."""

    def __init__(self, launch: Launch) -> None:
        self._name = launch.kernel
        self._kernel = PoclKernel(launch)
        self._kernel.run()
        self._outputs = self._kernel.outputs()

    def seconds(self, repeat: int) -> float:
        return min(self._kernel.run() for _ in range(repeat))

    def checked(self, result: Result) -> Result:
        check_outputs(self._name, result.outputs, self._outputs, TOLERANCE)
        return result
