"""Gives each test that takes a `device` a spread of targets, -O levels and engines."""

import zlib

from .device import devices_for


def pytest_generate_tests(metafunc):
    # A seeded test takes other devices for each seed.
    if "device" in metafunc.fixturenames and "seed" not in metafunc.fixturenames:
        devices = devices_for(zlib.crc32(metafunc.function.__name__.encode()), count=2)
        metafunc.parametrize("device", devices, ids=str)
