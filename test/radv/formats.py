"""Texels by the Vulkan specification's rules, worked out from a format's name."""

import re

import numpy as np


def channels(name):
    """Each one's letter, bits and lowest bit."""
    found = [
        (letter, int(bits)) for letter, bits in re.findall(r"([RGBAE])(\d+)", name.split("_")[2])
    ]
    if "PACK" in name:
        found.reverse()
    starts = np.cumsum([0] + [bits for _, bits in found]).tolist()
    return [(*channel, start) for channel, start in zip(found, starts, strict=False)]


def _value(field, bits, kind):
    signed = field - (field >> (bits - 1) << bits)
    if kind.endswith("FLOAT"):
        if bits == 32:
            return float(np.uint32(field).view("f4"))
        return float(np.uint16(field << (0 if bits == 16 else 15 - bits)).view("f2"))
    if kind.endswith("NORM"):
        return field / (2**bits - 1) if kind[0] == "U" else max(signed / (2 ** (bits - 1) - 1), -1)
    return field if kind[0] == "U" else signed


def decode(name, data, count):
    parts, kind = channels(name), name.split("_")[3]
    size = sum(bits for _, bits, _ in parts) // 8
    texels = np.tile([0.0, 0, 0, 1], (count, 1))
    for i, texel in enumerate(texels):
        whole = int.from_bytes(data[i * size : (i + 1) * size], "little")
        for letter, bits, start in parts:
            texel["RGBA".index(letter)] = _value(whole >> start & 2**bits - 1, bits, kind)
    return texels


def stored(name, given):
    """What a store keeps of each value, and by how much it may round."""
    kind = name.split("_")[3]
    texels, errors = np.tile([0.0, 0, 0, 1], (len(given), 1)), np.zeros(4)
    for letter, bits, _ in channels(name):
        index = "RGBA".index(letter)
        least = 0 if kind[0] == "U" else -1 if kind == "SNORM" else None
        texels[:, index] = np.clip(given[:, index], least, 1 if kind.endswith("NORM") else None)
        if kind.endswith("NORM"):
            errors[index] = 0.5001 / (2 ** (bits - (kind == "SNORM")) - 1)
        elif kind.endswith("FLOAT") and bits < 32:
            errors[index] = 2.0 ** {16: -10, 11: -6, 10: -5}[bits]
    return texels, errors
