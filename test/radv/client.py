"""A small Vulkan client, for scenes that run in a process of their own."""

import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import vulkan as vk

from bench.harness.cache import cached_file
from bench.harness.paths import DOWNLOADS

SHADERS = Path(__file__).with_name("shaders")
STORAGE = vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
UNIFORM = vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
UNIFORM_TEXELS = vk.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
STORAGE_TEXELS = vk.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
COMPUTE = vk.VK_SHADER_STAGE_COMPUTE_BIT
ALL_COMMANDS = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
FOREVER = 2**64 - 1
_FEATURES = {
    "Vulkan11Features": None,
    "Vulkan12Features": None,
    "Vulkan13Features": None,
    "Robustness2FeaturesEXT": "VK_EXT_robustness2",
    "ConditionalRenderingFeaturesEXT": "VK_EXT_conditional_rendering",
    "CooperativeMatrixFeaturesKHR": "VK_KHR_cooperative_matrix",
}
_EVERY_USE = 0x203FF  # With conditional rendering and device addresses.


def spirv(name, **macros):
    source = SHADERS / name
    command = [DOWNLOADS / "glslang/bin/glslang", "--quiet", "--target-env", "vulkan1.3", source]
    command += [f"-D{key}={value}" for key, value in macros.items()]
    make = lambda path: subprocess.run([*command, "-o", path], check=True)  # noqa: E731
    return cached_file(repr((command, source.read_text())), ".spv", make).read_bytes()


def physical_devices():
    about = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
    instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=about), None)
    return vk.vkEnumeratePhysicalDevices(instance)


class Buffer:
    """`array` is its mapped memory."""

    def __init__(self, gpu, contents):
        contents = np.ascontiguousarray(contents)
        self.gpu, self.size = gpu, contents.nbytes
        about = vk.VkBufferCreateInfo(size=self.size, usage=_EVERY_USE)
        self.handle = vk.vkCreateBuffer(gpu.device, about, None)
        memory = gpu.allocate(vk.vkGetBufferMemoryRequirements(gpu.device, self.handle), 6)
        vk.vkBindBufferMemory(gpu.device, self.handle, memory, 0)
        mapped = vk.vkMapMemory(gpu.device, memory, 0, self.size, 0)
        self.array = np.frombuffer(mapped, contents.dtype).reshape(contents.shape)
        self.array[...] = contents

    def bound(self, kind=STORAGE, size=None):
        place = vk.VkDescriptorBufferInfo(self.handle, 0, size or self.size)
        return kind, {"pBufferInfo": [place]}

    def texels(self, kind, format):
        about = vk.VkBufferViewCreateInfo(buffer=self.handle, format=format, range=self.size)
        return kind, {"pTexelBufferView": [vk.vkCreateBufferView(self.gpu.device, about, None)]}


class Gpu:
    """A device with every feature that it has, and a queue of each family."""

    def __init__(self, physical=None):
        self.physical = physical = physical or physical_devices()[0]
        offered = vk.vkEnumerateDeviceExtensionProperties(physical, None)
        names = [e.extensionName for e in offered if e.extensionName in _FEATURES.values()]
        self.extensions, self._chain = names, [None]
        for struct, extension in _FEATURES.items():
            if extension in (None, *names):
                make = getattr(vk, f"VkPhysicalDevice{struct}")
                self._chain.append(make(pNext=self._chain[-1]))
        features = vk.VkPhysicalDeviceFeatures2(pNext=self._chain[-1])
        vk.vkGetPhysicalDeviceFeatures2(physical, features)
        families = vk.vkGetPhysicalDeviceQueueFamilyProperties(physical)
        queues = [
            vk.VkDeviceQueueCreateInfo(queueFamilyIndex=i, pQueuePriorities=[1.0])
            for i in range(len(families))
        ]
        about = vk.VkDeviceCreateInfo(
            pNext=features, pQueueCreateInfos=queues, ppEnabledExtensionNames=names
        )
        self.device = vk.vkCreateDevice(physical, about, None)
        self.queues, self.sparse_queues = (
            [
                vk.vkGetDeviceQueue(self.device, i, 0)
                for i, each in enumerate(families)
                if each.queueFlags & flag
            ]
            for flag in (vk.VK_QUEUE_COMPUTE_BIT, vk.VK_QUEUE_SPARSE_BINDING_BIT)
        )
        self.buffer = partial(Buffer, self)

    def function(self, name):
        return vk.vkGetDeviceProcAddr(self.device, name)

    def allocate(self, needs, wanted_flags=0):
        types = vk.vkGetPhysicalDeviceMemoryProperties(self.physical).memoryTypes
        index = next(
            i
            for i in range(32)
            if needs.memoryTypeBits >> i & 1
            and types[i].propertyFlags & wanted_flags == wanted_flags
        )
        flags = vk.VkMemoryAllocateFlagsInfo(flags=vk.VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT_KHR)
        about = vk.VkMemoryAllocateInfo(
            pNext=flags, allocationSize=needs.size, memoryTypeIndex=index
        )
        return vk.vkAllocateMemory(self.device, about, None)

    def stage(self, kind, code, **more):
        module = vk.vkCreateShaderModule(
            self.device, vk.VkShaderModuleCreateInfo(codeSize=len(code), pCode=code), None
        )
        return vk.VkPipelineShaderStageCreateInfo(stage=kind, module=module, pName="main", **more)

    def commands(self, family=0, level=0):
        return Commands(self, min(family, len(self.queues) - 1), level)

    def run(self, name, bindings, groups=1, **options):
        commands = self.commands()
        commands.bind(name, bindings, **options)
        commands.Dispatch(groups, 1, 1)
        commands.finish()

    def wait(self, fence, nanoseconds=FOREVER):
        """False if the time ran out."""
        try:
            vk.vkWaitForFences(self.device, 1, [fence], True, nanoseconds)
        except vk.VkTimeout:
            return False
        return True


class Commands:
    """A command buffer. `commands.Name(...)` records vkCmdName."""

    def __init__(self, gpu, family, level):
        self.gpu, self.family = gpu, family
        pool = vk.vkCreateCommandPool(
            gpu.device, vk.VkCommandPoolCreateInfo(queueFamilyIndex=family), None
        )
        about = vk.VkCommandBufferAllocateInfo(commandPool=pool, level=level, commandBufferCount=1)
        (self.handle,) = vk.vkAllocateCommandBuffers(gpu.device, about)
        begin = vk.VkCommandBufferBeginInfo(pInheritanceInfo=vk.VkCommandBufferInheritanceInfo())
        vk.vkBeginCommandBuffer(self.handle, begin)

    def __getattr__(self, name):
        name = f"vkCmd{name}"
        return partial(getattr(vk, name, None) or self.gpu.function(name), self.handle)

    def bind(self, name, bindings, push=(), wave_size=None, **macros):
        device = self.gpu.device
        slots = [
            vk.VkDescriptorSetLayoutBinding(i, kind, 1, COMPUTE)
            for i, (kind, _) in enumerate(bindings)
        ]
        set_layout = vk.vkCreateDescriptorSetLayout(
            device, vk.VkDescriptorSetLayoutCreateInfo(pBindings=slots), None
        )
        about = vk.VkPipelineLayoutCreateInfo(
            pSetLayouts=[set_layout], pPushConstantRanges=[vk.VkPushConstantRange(COMPUTE, 0, 128)]
        )
        layout = vk.vkCreatePipelineLayout(device, about, None)
        size = wave_size and vk.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo(
            requiredSubgroupSize=wave_size
        )
        stage = self.gpu.stage(COMPUTE, spirv(f"{name}.comp", **macros), pNext=size)
        about = vk.VkComputePipelineCreateInfo(
            flags=vk.VK_PIPELINE_CREATE_DISPATCH_BASE_KHR, stage=stage, layout=layout
        )
        self.BindPipeline(1, vk.vkCreateComputePipelines(device, None, 1, [about], None)[0])

        sizes = [vk.VkDescriptorPoolSize(kind, 1) for kind, _ in bindings]
        pool = vk.vkCreateDescriptorPool(
            device, vk.VkDescriptorPoolCreateInfo(maxSets=1, pPoolSizes=sizes), None
        )
        about = vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=[set_layout])
        (descriptors,) = vk.vkAllocateDescriptorSets(device, about)
        for i, (kind, what) in enumerate(bindings):
            write = vk.VkWriteDescriptorSet(
                dstSet=descriptors, dstBinding=i, descriptorCount=1, descriptorType=kind, **what
            )
            vk.vkUpdateDescriptorSets(device, 1, [write], 0, None)
        self.BindDescriptorSets(1, layout, 0, 1, [descriptors], 0, None)
        if len(push) > 0:
            words = np.array(push, "u4")
            self.PushConstants(layout, COMPUTE, 0, words.nbytes, vk.ffi.from_buffer(words))

    def barrier(self):
        memory = vk.VkMemoryBarrier(srcAccessMask=0x10000, dstAccessMask=0x18000 | 0x2000)
        later = ALL_COMMANDS | vk.VK_PIPELINE_STAGE_HOST_BIT
        self.PipelineBarrier(ALL_COMMANDS, later, 0, 1, [memory], 0, None, 0, None)

    def submit(self, waits=(), signals=()):
        """Each is a semaphore and a value. Returns a fence."""
        self.barrier()
        vk.vkEndCommandBuffer(self.handle)
        values = vk.VkTimelineSemaphoreSubmitInfo(
            pWaitSemaphoreValues=[value for _, value in waits] or None,
            pSignalSemaphoreValues=[value for _, value in signals] or None,
        )
        about = vk.VkSubmitInfo(
            pNext=values,
            pWaitSemaphores=[each for each, _ in waits] or None,
            pWaitDstStageMask=[ALL_COMMANDS] * len(waits) or None,
            pCommandBuffers=[self.handle],
            pSignalSemaphores=[each for each, _ in signals] or None,
        )
        fence = vk.vkCreateFence(self.gpu.device, vk.VkFenceCreateInfo(), None)
        vk.vkQueueSubmit(self.gpu.queues[self.family], 1, [about], fence)
        return fence

    def finish(self):
        self.gpu.wait(self.submit())
