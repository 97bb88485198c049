"""The targets that compiled kernels are tested and timed on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """A processor, and the wave size that kernels are compiled for."""

    processor: str
    wave_size: int

    @property
    def is_rdna(self) -> bool:
        return not self.processor.startswith("gfx9")

    @property
    def name(self) -> str:
        return self.processor + ("-wave64" if self.is_rdna and self.wave_size == 64 else "")


TARGETS = (
    Target("gfx1100", 32),
    Target("gfx1100", 64),
    Target("gfx1201", 32),
    Target("gfx1201", 64),
    Target("gfx1250", 32),
    Target("gfx90a", 64),
    Target("gfx942", 64),
    Target("gfx950", 64),
)
