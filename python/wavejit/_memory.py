"""Memory that keeps one GPU address from launch to launch."""

from typing import TYPE_CHECKING, Any

from ._handle import Handle
from ._host import as_array, view_at

if TYPE_CHECKING:
    from numpy.typing import DTypeLike, NDArray


class Buffer:
    """Memory of a device: from `Device.allocate`, `Device.register` or `Module.globals`."""

    def __init__(
        self,
        memory: Any,
        owner: Handle,
        device: Handle,
        host: memoryview | None = None,
        type_name: str = "",
    ) -> None:
        self.address: int = memory.address  # What kernels see.
        self.nbytes: int = memory.size
        self._device = device
        self._type = type_name
        self._handle = owner if owner.kind == "buffer" else None  # A global has none of its own.
        view = view_at(memory.host, memory.size, owner)
        self.memory = view.toreadonly() if host is not None and host.readonly else view

    def numpy(self, dtype: "DTypeLike" = "uint8") -> "NDArray[Any]":
        """The same memory as a flat array, which keeps it alive."""
        return as_array(self.memory, dtype)

    def __repr__(self) -> str:
        return f"<wavejit.Buffer of {self.nbytes} bytes at {self.address:#x}>"
