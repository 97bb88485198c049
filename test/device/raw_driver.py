"""The least client of the KFD, with the layouts of Linux's kfd_ioctl.h."""

import ctypes
import fcntl
import mmap
import os
import struct
import time
from pathlib import Path

PM4, SDMA, AQL = 0, 1, 2
GPU_ID = int(Path("/sys/class/kfd/kfd/topology/nodes/1/gpu_id").read_text())


def ioctl(descriptor, number, layout, *values):
    data = bytearray(struct.pack(layout, *values))
    fcntl.ioctl(descriptor, 3 << 30 | len(data) << 16 | ord("K") << 8 | number, data)
    return struct.unpack(layout, data)


def split(address):
    return address & 0xFFFFFFFF, address >> 32


def pm4(opcode, *words):
    return [3 << 30 | len(words) - 1 << 16 | opcode << 8, *words]


def dispatch(kernel, arguments, signal, grid, block, scratch=0, lds=0):
    """hsa_kernel_dispatch_packet_t."""
    fields = 2, 3, *block, *grid, scratch, lds, kernel, arguments, signal
    return struct.unpack("16I", struct.pack("5H2x5I2Q8xQ", *fields))


def extended_dispatch(
    kernel, arguments, signal, clusters, cluster, block, after=0, scratch=0, lds=0
):
    """hsa_amd_ext_kernel_dispatch_packet_t."""
    fields = 0, 3, 3, *block, *clusters, *cluster, scratch, lds, kernel, arguments, after, signal
    return struct.unpack("16I", struct.pack("H2B3H2xI2H3Bx2I4Q", *fields))


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)


class Gpu:
    def __init__(self):
        self.kfd = os.open("/dev/kfd", os.O_RDWR)
        self.render = os.open("/dev/dri/renderD128", os.O_RDWR)
        self.next_address = 1 << 40

    def allocate(self, size=4096):
        """A GPU address, which is no host address, and the dwords there."""
        address, self.next_address = self.next_address, self.next_address + 2 * size
        flags = 1 << 31 | 2
        _, _, handle, offset, _, _ = ioctl(
            self.kfd, 0x16, "4Q2I", address, size, 0, 0, GPU_ID, flags
        )
        ids = ctypes.c_uint32(GPU_ID)
        ioctl(self.kfd, 0x18, "2Q2I", handle, ctypes.addressof(ids), 1, 0)
        return address, memoryview(mmap.mmap(self.render, size, offset=offset)).cast("I")

    def load(self, path):
        """Copies a code object with no relocations. Gives its symbols' addresses and bytes."""
        elf = Path(path).read_bytes()
        start, count = struct.unpack_from("40xQ12xH", elf)
        sections = [struct.unpack_from("4xI4QI", elf, start + 64 * i) for i in range(count)]
        base, words = self.allocate(1 << 20)
        image, symbols = words.cast("B"), {}
        for kind, flags, address, offset, size, link in sections:
            data = elf[offset : offset + size]
            if kind == 1 and flags & 2:
                image[address : address + size] = data
            for name, value in struct.iter_unpack("I4xQ8x", data if kind == 2 else b""):
                text = elf[sections[link][3] + name :].partition(b"\0")[0].decode()
                symbols[text] = base + value, image[value:]
        return symbols

    def signal(self):
        """An amd_signal_t of 1. Its value is dword 2."""
        address, words = self.allocate()
        words[0] = words[2] = 1
        return address, words

    def event(self, kind, auto_reset=False):
        return ioctl(self.kfd, 0x08, "Q6I", 0, 0, kind, auto_reset, 0, 0, 0)[5]

    def wait(self, event, milliseconds=60_000):
        """Whether it was set, and the address of a memory fault."""
        data = ctypes.create_string_buffer(struct.pack("40xI4x", event))
        result = ioctl(self.kfd, 0x0C, "Q4I", ctypes.addressof(data), 1, 0, milliseconds, 0)[4]
        return result == 0, struct.unpack_from("16xQ", data)[0]

    def age_after_wait(self, event, age, milliseconds=60_000):
        """None if the time ran out."""
        data = ctypes.create_string_buffer(struct.pack("Q32xI4x", age, event))
        result = ioctl(self.kfd, 0x0C, "Q4I", ctypes.addressof(data), 1, 0, milliseconds, 0)[4]
        return struct.unpack_from("Q", data)[0] if result == 0 else None


class Queue:
    def __init__(self, gpu, kind):
        self.kind, self.written = kind, 0
        ring, self.ring = gpu.allocate()
        state, self.state = gpu.allocate()
        fields = ring, state + 56, state + 128, 0, 4096, GPU_ID, kind, 100, 7, 0
        offset = ioctl(gpu.kfd, 0x02, "4Q6I32x", *fields)[3]
        page = mmap.mmap(gpu.kfd, 0x2000, offset=offset & ~0x1FFF)
        self.doorbell = memoryview(page)[offset & 0x1FFF :].cast("Q")

    def submit(self, words):
        for word in words:
            self.ring[self.written % 1024] = word
            self.written += 1
        position = {PM4: self.written, SDMA: 4 * self.written, AQL: self.written // 16}[self.kind]
        self.state[14] = position
        self.doorbell[0] = position - (self.kind == AQL)
