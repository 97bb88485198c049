"""Gives each test that takes a `device` a spread of targets, -O levels and engines."""

import zlib

from .device import devices_for


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        devices = devices_for(zlib.crc32(metafunc.function.__name__.encode()))
        metafunc.parametrize("device", devices, ids=str)
