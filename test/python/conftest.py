import pytest
import wavejit

from .support import KERNELS


@pytest.fixture(scope="session")
def module():
    return wavejit.load(KERNELS)
