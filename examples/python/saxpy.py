"""Compiles OpenCL C and runs it on NumPy arrays."""

import numpy as np
import wavejit

SOURCE = """
kernel void saxpy(global float* y, global const float* x, float a) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}
"""

saxpy = wavejit.Device("gfx1100").compile(SOURCE)["saxpy"]
x = np.arange(1024, dtype=np.float32)
y = np.ones_like(x)
result = saxpy(y, x, 2.0, groups=4, block=256)
print(y[:4], "after", result.wave_instructions, "wave instructions")

try:
    saxpy(y, x, 2.0, groups=5, block=256)
except wavejit.Fault as fault:
    print("With one workgroup too many:", fault)
