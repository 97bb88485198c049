"""Takes a thread trace through raw_driver.py, with the registers of Linux's gc_11_0_0_offset.h."""

import struct
from pathlib import Path

from raw_driver import PM4, Gpu, Queue, pm4, split, wait_until

GFX_INDEX, USER_DATA, CONTROL, MASK, TOKEN_MASK = 0xC200, 0xC342, 0xD9EC, 0xD9ED, 0xD9EE
WRITE_POINTER, STATUS, STATUS2 = 0xD9EF, 0xD9F4, 0xD9F5
FILLING = 0xA5A5A5A5


class Tracer:
    def __init__(self, target, code_object):
        self.target, self.gpu = target, Gpu()
        self.queue, self.symbols = Queue(self.gpu, PM4), self.gpu.load(code_object)
        self.data = self.gpu.allocate()[0]
        self.answer_address, self.answer = self.gpu.allocate()

    def write(self, register, *values):
        self.queue.submit(pm4(0x79, register - 0xC000, *values))

    def read(self, register):
        self.queue.submit(pm4(0x40, 2 << 8 | 4, register, 0, *split(self.answer_address)))
        wait_until(lambda: self.queue.state[32] == self.queue.written)
        return self.answer[0]

    def start(self, pages=16, mask=1 << 16, tokens=1 << 14, control=1, engine=0):
        """The allocation has one more page than the hardware is told of."""
        self.buffer, self.words = self.gpu.allocate(4096 * (pages + 1))
        for i in range(len(self.words)):
            self.words[i] = FILLING
        low, high = split(self.buffer >> 12)
        self.write(GFX_INDEX, engine << 16)
        if self.target < "gfx12":
            self.write(0xD9E8, low, high | pages << 8)
        else:
            self.write(0xD9E6, pages, low, high)
        self.write(MASK, mask, tokens)
        self.write(CONTROL, control)
        self.enable(True)

    def enable(self, is_on):
        self.queue.submit(pm4(0x76, 0x21E, int(is_on)))

    def dispatch(self, groups=1, block=32):
        """Runs `kernel`, with the address of a page in s[0:1]."""
        rsrc1, rsrc2 = struct.unpack_from("48x2I", self.symbols["kernel.kd"][1])
        registers = {
            0x207: (block, 1, 1),
            0x20C: split(self.symbols["kernel"][0] >> 8),
            0x212: (rsrc1, rsrc2 | 1 << 15),
            0x240: split(self.data),
        }
        for register, values in registers.items():
            self.queue.submit(pm4(0x76, register, *values))
        self.queue.submit(pm4(0x15, groups, 1, 1, 0x8005))

    def stop(self, path):
        """Saves the trace, and waits as Mesa does."""
        self.enable(False)
        self.queue.submit(pm4(0x46, 0x37) + pm4(0x3C, 4, STATUS, 0, 0, 0xFFF << 12, 4))
        self.write(CONTROL, 0)
        self.queue.submit(pm4(0x3C, 3, STATUS, 0, 0, 1 << 25, 4))
        first = self.buffer // 32 & 0x1FFFFFFF if self.target.startswith("gfx110") else 0
        end = 8 * (self.read(WRITE_POINTER) - first)
        assert set(self.words[end:]) == {FILLING}
        Path(path).write_bytes(self.words[:end])
