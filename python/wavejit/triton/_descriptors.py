"""The descriptor of gfx1250's tensor copies, which Triton's host code makes for a kernel."""

from collections.abc import Sequence
from typing import Any

# The lowest bit and the width of each field, from the innermost dimension out. The four groups of
# scalar registers start at bits 0, 128, 384 and 512.
_SIZES = ((176, 32), (208, 32), (384, 32), (416, 32), (560, 32))
_TILE = ((240, 16), (256, 16), (272, 16), (496, 16), (592, 16))
_STRIDES = ((288, 48), (336, 48), (448, 48), (512, 48))  # The innermost is 1.
_COUNT, _ADDRESS, _TYPE = 0, 64, 126
_ELEMENT, _PADS, _PAD_INTERVAL, _PAD_AMOUNT = 144, 148, 150, 153


def size_of(layout: dict[str, Any]) -> int:
    """In bytes. Two dimensions need only the first two groups."""
    return 48 if len(layout["block_size"]) <= 2 else 80


def _tile_of_one_wave(block: Sequence[int], waves: int) -> list[int]:
    """The waves share a block, and halve its outer dimensions first."""
    tile = []
    for size in block:
        parts = min(waves, 1 << size.bit_length() - 1)
        tile.append(-(-size // parts))
        waves //= parts
    return tile


def encode(descriptor: Any, layout: dict[str, Any], waves: int) -> bytes:
    """`layout` is the compiler's metadata for it. The address is the host's."""
    element_bits = layout["elem_bits"]
    bits = 1 << _COUNT | descriptor.base.data_ptr() << _ADDRESS | 2 << _TYPE
    bits |= (element_bits // 8).bit_length() - 1 << _ELEMENT
    for pair in layout.get("interval_padding_pairs", ()):
        interval, amount = (elements * element_bits // 32 for elements in pair)  # In dwords.
        if interval and amount:
            bits |= (
                1 << _PADS | interval.bit_length() - 2 << _PAD_INTERVAL | amount - 1 << _PAD_AMOUNT
            )
    tile = _tile_of_one_wave(layout["block_size"], waves)
    for fields, values in (
        (_SIZES, descriptor.shape),
        (_TILE, tile),
        (_STRIDES, descriptor.strides[:-1]),
    ):
        for (low, width), value in zip(fields, reversed(values), strict=False):
            if value >> width:
                raise OverflowError(f"{value} does not fit a tensor descriptor's {width} bits")
            bits |= value << low
    return int(bits).to_bytes(size_of(layout), "little")
