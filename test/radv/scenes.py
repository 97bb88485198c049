"""`python -m radv.scenes RESULTS SCENE...` runs each scene, and pickles what they return."""

import ctypes
import pickle
import re
import sys
from pathlib import Path

import numpy as np
import vulkan as vk

from .client import (
    ALL_COMMANDS,
    STORAGE_TEXELS,
    UNIFORM,
    UNIFORM_TEXELS,
    Gpu,
    physical_devices,
    spirv,
)

FAMILIES = (0, 1)  # Graphics, and compute.


def random(shape, below=2**32, kind="u4"):
    return np.random.default_rng(1).integers(0, below, shape).astype(kind)


def mixture(gpu):
    table, results = gpu.buffer(random(64)), gpu.buffer(np.zeros(2 + 96 * 50, "u4"))
    bindings = [table.bound(UNIFORM), gpu.buffer(random(96 * 50, 256, "u1")).bound()]
    gpu.run("mixture", [*bindings, results.bound()], 50, push=[9])
    return results.array


def robust(gpu):
    words, results = gpu.buffer(random(128)), gpu.buffer(np.ones((128, 4), "u4"))
    texels = gpu.buffer(random(50)).texels(UNIFORM_TEXELS, vk.VK_FORMAT_R32_UINT)
    table = gpu.buffer(random(256)).bound(UNIFORM, 256)
    gpu.run("robust", [words.bound(size=160), table, texels, results.bound()], 2)
    return np.append(words.array, results.array)


def dispatches(gpu):
    """Direct, based, indirect, empty, conditional, and in a secondary buffer."""
    results = []
    for family in FAMILIES:
        counts = gpu.buffer(np.zeros(512, "u4"))
        sizes = gpu.buffer(np.array([0, 1, 4, 2, 3, 0, 5, 5], "u4"))
        inner = gpu.commands(family, level=1)
        inner.bind("ids", [counts.bound()])
        inner.Dispatch(1, 7, 1)
        vk.vkEndCommandBuffer(inner.handle)
        commands = gpu.commands(family)
        commands.bind("ids", [counts.bound()])
        commands.Dispatch(3, 2, 2)
        commands.DispatchBase(5, 3, 6, 2, 4, 1)
        commands.DispatchIndirect(sizes.handle, 8)
        commands.DispatchIndirect(sizes.handle, 20)
        for offset, inverted in np.ndindex(2, 2):
            commands.BeginConditionalRenderingEXT(
                vk.VkConditionalRenderingBeginInfoEXT(
                    buffer=sizes.handle, offset=4 * offset, flags=inverted
                )
            )
            commands.Dispatch(1 + offset, 1, 4 + inverted)
            commands.EndConditionalRenderingEXT()
        commands.ExecuteCommands(1, [inner.handle])
        commands.finish()
        results.append(counts.array)
    return np.array(results)


def transfers(gpu):
    """RADV takes a packet for the small and the misaligned, and a shader for the rest."""
    results = []
    for family in FAMILIES:
        source = gpu.buffer(random(1 << 20, 256, "u1"))
        data = gpu.buffer(np.zeros(3 << 20, "u1"))
        commands = gpu.commands(family)
        for offset, size in ((4, 1 << 20), (64, 12), ((2 << 20) + 8, 5000)):
            commands.FillBuffer(data.handle, offset, size, 0x01020304 + size)
            commands.barrier()
        for region in ((3, 101, 7), (1, 5002, 70_001), (4096, 1 << 20, 300_004)):
            commands.CopyBuffer(source.handle, data.handle, 1, [vk.VkBufferCopy(*region)])
            commands.barrier()
        for offset, size in ((200, 16), (100_000, 8192)):
            commands.UpdateBuffer(data.handle, offset, size, vk.ffi.from_buffer(source.array))
        commands.finish()
        results.append(data.array)
    return np.array(results)


def long_buffer(gpu):
    """Its parts are chained."""
    data = gpu.buffer(np.zeros(64, "u4"))
    commands = gpu.commands()
    commands.bind("add", [data.bound()], push=[3])
    for _ in range(6000):
        commands.Dispatch(1, 1, 1)
        commands.barrier()
    commands.finish()
    return data.array


def queries(gpu):
    """For each family, the invocations counted, and whether the timestamps are in order."""
    answers = []
    for family in FAMILIES:
        times, counts = (
            vk.vkCreateQueryPool(gpu.device, vk.VkQueryPoolCreateInfo(**about), None)
            for about in (
                {"queryType": 2, "queryCount": 2},
                {"queryType": 1, "queryCount": 1, "pipelineStatistics": 0x400},
            )
        )
        results = gpu.buffer(np.zeros(3, "u8"))
        commands = gpu.commands(family)
        commands.ResetQueryPool(times, 0, 2)
        commands.ResetQueryPool(counts, 0, 1)
        commands.bind("add", [gpu.buffer(np.zeros(640, "u4")).bound()], push=[1])
        commands.WriteTimestamp(vk.VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, times, 0)
        commands.Dispatch(3, 1, 1)
        commands.barrier()
        commands.BeginQuery(counts, 0, 0)
        commands.Dispatch(10, 1, 1)
        commands.EndQuery(counts, 0)
        commands.WriteTimestamp(ALL_COMMANDS, times, 1)
        commands.CopyQueryPoolResults(times, 0, 2, results.handle, 0, 8, 3)
        commands.CopyQueryPoolResults(counts, 0, 1, results.handle, 16, 8, 3)
        commands.finish()
        before, after, invocations = results.array
        answers.append([invocations, 0 < before < after])
    return np.array(answers)


def _adding(gpu, data, amount, family):
    commands = gpu.commands(family)
    commands.bind("add", [data.bound()], push=[amount])
    commands.Dispatch(1, 1, 1)
    return commands


def _semaphore(gpu, is_timeline):
    kind = vk.VkSemaphoreTypeCreateInfo(semaphoreType=is_timeline)
    return vk.vkCreateSemaphore(gpu.device, vk.VkSemaphoreCreateInfo(pNext=kind), None)


def waits(gpu):
    """While one queue waits for the host in each way, the other works."""
    log = []
    event = vk.vkCreateEvent(gpu.device, vk.VkEventCreateInfo(), None)
    timeline, binary = _semaphore(gpu, 1), _semaphore(gpu, 0)
    data, other, flag = (gpu.buffer(np.zeros(64, "u4")) for _ in range(3))

    def hold(fence, release):
        _adding(gpu, other, 1, 1).finish()
        log.append((gpu.wait(fence, 30_000_000), data.array[0], other.array[0]))
        release()
        log.append((gpu.wait(fence), data.array[0], other.array[0]))

    commands = gpu.commands()
    commands.WaitEvents(1, [event], 0x4000, ALL_COMMANDS, 0, None, 0, None, 0, None)
    commands.FillBuffer(data.handle, 0, 4, 5)
    hold(commands.submit(), lambda: vk.vkSetEvent(gpu.device, event))

    three = vk.VkSemaphoreSignalInfo(semaphore=timeline, value=3)
    fence = _adding(gpu, data, 10, 0).submit([(timeline, 2)], [(timeline, 7)])
    hold(fence, lambda: vk.vkSignalSemaphore(gpu.device, three))

    commands = gpu.commands()
    commands.bind("spin", [flag.bound()])
    commands.Dispatch(1, 1, 1)
    hold(commands.submit(), lambda: flag.array.put(0, 9))

    # The graphics queue waits for the compute queue, which has been given nothing yet.
    fence = _adding(gpu, data, 100, 0).submit([(timeline, 8)], [(binary, 0)])
    hold(fence, lambda: gpu.commands(1).submit(signals=[(timeline, 8)]))
    commands = _adding(gpu, data, 1000, 1)
    vk.vkResetEvent(gpu.device, event)
    commands.SetEvent(event, ALL_COMMANDS)
    commands.submit([(binary, 0)])
    vk.vkDeviceWaitIdle(gpu.device)
    is_set = vk.lib.vkGetEventStatus(gpu.device, event) == vk.VK_EVENT_SET
    log.append((is_set, data.array[0], flag.array[1]))
    return np.array(log)


def subgroups(gpu):
    answers = {}
    for lanes in (32, 64):
        values, results = gpu.buffer(random(192, 1000)), gpu.buffer(np.zeros((12, 192), "u4"))
        gpu.run("subgroups", [values.bound(), results.bound()], wave_size=lanes)
        answers[lanes] = values.array, results.array
    return answers


def matrices(gpu):
    answers = []
    if "VK_KHR_cooperative_matrix" not in gpu.extensions:
        return answers
    names = {"f2": "float16_t", "f4": "float", "i1": "int8_t", "u1": "uint8_t"}
    names |= {"i4": "int", "u4": "uint"}
    for lanes in (32, 64):
        for factor, total in (("f2", "f4"), ("f2", "f2"), ("i1", "i4"), ("u1", "u4")):
            start = (random((3, 16, 16), 15, "i4") - (7 if factor != "u1" else 0)).astype(total)
            factors, sums = gpu.buffer(start[:2].astype(factor)), gpu.buffer(start[2])
            macros = {"LANES": lanes, "FACTOR": names[factor], "SUM": names[total]}
            gpu.run("matrices", [factors.bound(), sums.bound()], wave_size=lanes, **macros)
            answers.append((start, sums.array))
    return answers


def texels(gpu):
    """By format, the bytes and the values of some loads, and the values and bytes of stores."""
    loads, stores = {}, {}
    for name in dir(vk):
        number = getattr(vk, name)
        # Mesa 25.0 offers sRGB for stores, with a number that a buffer's descriptor cannot hold.
        if not re.match(r"VK_FORMAT_[RBAE]\d", name) or re.search("X|_422|R64|SRGB", name):
            continue
        features = vk.vkGetPhysicalDeviceFormatProperties(gpu.physical, number).bufferFeatures
        prefix = "u" if "UINT" in name else "i" if "SINT" in name else ""
        macros = {"VECTOR": f"{prefix}vec4"}
        kind = f"{prefix or 'f'}4"
        if features & vk.VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT:
            values = gpu.buffer(np.zeros((256, 4), kind))
            bindings = [gpu.buffer(random(1152)).texels(UNIFORM_TEXELS, number), values.bound()]
            gpu.run("load_texels", bindings, 4, SAMPLER=f"{prefix}samplerBuffer", **macros)
            loads[name] = random(1152).tobytes(), values.array
        if features & vk.VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT:
            # Integers fit every channel. Other numbers pass both ends of the normalized range.
            given = random((256, 4), 2) if prefix else random((256, 4), 4000) / 1409 - 1.3
            stored = gpu.buffer(np.zeros(1152, "u4"))
            view = stored.texels(STORAGE_TEXELS, number)
            bindings = [view, gpu.buffer(given.astype(kind)).bound()]
            gpu.run("store_texels", bindings, 4, IMAGE=f"{prefix}imageBuffer", **macros)
            stores[name] = given.astype(kind), stored.array.tobytes()
    return loads, stores


def sparse(gpu):
    """The middle page of three is bound and filled, and then all are read."""
    about = vk.VkBufferCreateInfo(flags=3, size=3 << 16, usage=3)
    buffer = vk.vkCreateBuffer(gpu.device, about, None)
    memory = gpu.allocate(vk.vkGetBufferMemoryRequirements(gpu.device, buffer))
    page = vk.VkSparseMemoryBind(1 << 16, 1 << 16, memory, 0)
    bind = vk.VkBindSparseInfo(
        pBufferBinds=[vk.VkSparseBufferMemoryBindInfo(buffer, pBinds=[page])]
    )
    vk.vkQueueBindSparse(gpu.sparse_queues[0], 1, [bind], None)
    vk.vkQueueWaitIdle(gpu.sparse_queues[0])
    copy = gpu.buffer(np.ones((3, 1 << 14), "u4"))
    commands = gpu.commands()
    commands.FillBuffer(buffer, 1 << 16, 1 << 16, 6)
    commands.barrier()
    commands.CopyBuffer(buffer, copy.handle, 1, [vk.VkBufferCopy(0, 0, 3 << 16)])
    commands.finish()
    return copy.array


def add(gpu):
    data = gpu.buffer(np.arange(256, dtype="u4"))
    gpu.run("add", [data.bound()], 4, push=[5])
    return data.array


def race(gpu):
    gpu.run("race", [gpu.buffer(np.zeros(64, "u4")).bound()], 3)


def every_gpu(_):
    return [add(Gpu(physical)) for physical in physical_devices()]


def beside_hip(gpu):
    hip, memory = ctypes.CDLL("libamdhip64.so.6"), ctypes.c_void_p()
    copy = np.zeros(1 << 20, "u1")
    assert hip.hipMalloc(ctypes.byref(memory), copy.size) == 0
    before = add(gpu)
    assert hip.hipMemset(memory, 7, copy.size) == 0
    assert hip.hipMemcpy(ctypes.c_void_p(copy.ctypes.data), memory, copy.size, 2) == 0
    return before, copy, add(gpu)


def _loses(gpu, commands):
    """Returns how a bounded wait ends, and what a new device then computes."""
    try:
        outcome = gpu.wait(commands.submit(), 60 * 10**9)
    except vk.VkError as error:
        outcome = type(error).__name__
    return outcome, add(Gpu(gpu.physical))


def wild(gpu):
    commands = gpu.commands()
    commands.bind("wild", [gpu.buffer(np.array([0x12345000, 0], "u4")).bound()])
    commands.Dispatch(1, 1, 1)
    return _loses(gpu, commands)


def image(gpu):
    null = {"pImageInfo": [vk.VkDescriptorImageInfo(imageLayout=1)]}
    commands = gpu.commands(1)
    commands.bind("image", [(vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, null)])
    commands.Dispatch(1, 1, 1)
    return _loses(gpu, commands)


def draw(gpu):
    stage = gpu.stage(vk.VK_SHADER_STAGE_VERTEX_BIT, spirv("point.vert"))
    about = vk.VkGraphicsPipelineCreateInfo(
        pNext=vk.VkPipelineRenderingCreateInfo(),
        pStages=[stage],
        pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(),
        pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(topology=3),
        pRasterizationState=vk.VkPipelineRasterizationStateCreateInfo(
            rasterizerDiscardEnable=True, lineWidth=1.0
        ),
        layout=vk.vkCreatePipelineLayout(gpu.device, vk.VkPipelineLayoutCreateInfo(), None),
    )
    commands = gpu.commands()
    commands.BindPipeline(0, vk.vkCreateGraphicsPipelines(gpu.device, None, 1, [about], None)[0])
    area = vk.VkRect2D(vk.VkOffset2D(0, 0), vk.VkExtent2D(4, 4))
    commands.BeginRendering(vk.VkRenderingInfo(renderArea=area, layerCount=1))
    commands.Draw(3, 1, 0, 0)
    commands.EndRendering()
    return _loses(gpu, commands)


if __name__ == "__main__":
    path, *names = sys.argv[1:]
    first = Gpu()
    Path(path).write_bytes(pickle.dumps({name: globals()[name](first) for name in names}))
