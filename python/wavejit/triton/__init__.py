"""Runs Triton's compiled kernels, with no GPU and no ROCm.

wavejit.triton.activate("gfx942")
add_kernel[(n // 1024,)](x, y, out, n, BLOCK=1024)
"""

from ._driver import activate
from ._numpy_kernel import Kernel
from ._session import Session

__all__ = ["Kernel", "Session", "activate"]
