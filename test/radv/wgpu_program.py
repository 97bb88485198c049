"""Sums the rows of a matrix through wgpu, with a direct and an indirect dispatch."""

import numpy as np
import wgpu

SHADER = """
@group(0) @binding(0) var<storage, read> values: array<f32>;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;
var<workgroup> parts: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) item: u32) {
    parts[item] = values[row.x * 64 + item];
    for (var step = 32u; step > 0; step /= 2) {
        workgroupBarrier();
        if item < step { parts[item] += parts[item + step]; }
    }
    if item == 0 { sums[row.x] += parts[0]; }
}
"""

adapter = wgpu.gpu.request_adapter_sync(power_preference="high-performance")
device = adapter.request_device_sync()
values = np.random.default_rng(2).integers(0, 100, (40, 64)).astype("f4")
usage = wgpu.BufferUsage.STORAGE | wgpu.BufferUsage.COPY_SRC | wgpu.BufferUsage.INDIRECT
source, sums, size = (
    device.create_buffer_with_data(data=data, usage=usage)
    for data in (values, np.zeros(40, "f4"), np.array([25, 1, 1], "u4"))
)
pipeline = device.create_compute_pipeline(
    layout="auto", compute={"module": device.create_shader_module(code=SHADER)}
)
entries = [{"binding": i, "resource": {"buffer": each}} for i, each in enumerate((source, sums))]
group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
encoder = device.create_command_encoder()
work = encoder.begin_compute_pass()
work.set_pipeline(pipeline)
work.set_bind_group(0, group)
work.dispatch_workgroups(40)
work.dispatch_workgroups_indirect(size, 0)
work.end()
device.queue.submit([encoder.finish()])
got = np.frombuffer(device.queue.read_buffer(sums), "f4")
np.testing.assert_array_equal(got, values.sum(1) * np.where(np.arange(40) < 25, 2, 1))
print(adapter.info["device"])
