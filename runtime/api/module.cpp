#include "runtime/api/module.h"

#include <string>

#include "lib/loader/elf_target.h"
#include "runtime/api/boundary.h"
#include "runtime/api/staged_launch.h"

namespace wavejit {
namespace {

// Nothing can cancel a load, so a constructor must not run for ever.
constexpr uint64_t kMaxConstructorInstructions = 1'000'000'000;

absl::Status CheckTarget(const Target& code, const Target& device) {
  if (code.generation == device.generation && code.features == device.features) {
    return absl::OkStatus();
  }
  return WrongTarget(code.name, "this device's " + device.name);
}

// The compiler gathers a code object's constructors in one kernel, which a runtime launches once.
absl::Status Construct(const std::shared_ptr<LoadedModule>& module) {
  for (const Kernel& kernel : module->code->object().kernels) {
    if (kernel.role != KernelRole::kConstructors) continue;
    StagedLaunch staged({module, &kernel});
    WAVEJIT_RETURN_IF_ERROR(staged.Stage({.groups = {1, 1, 1}, .block = {1, 1, 1}}, nullptr, 0));
    // The device's own executor may be in the middle of a launch.
    Executor executor(module->device->memory);
    LaunchOptions options = {.max_instructions = kMaxConstructorInstructions};
    Printer printer(module->device->memory, staged.print_buffers(), {});
    printer.Serve(options);
    WAVEJIT_ASSIGN_OR_RETURN(LaunchResult result,
                             executor.Launch(module->program, staged.dispatch(), options));
    WAVEJIT_RETURN_IF_ERROR(printer.Finish(result.fault ? &*result.fault : nullptr));
    if (result.fault) return staged.ErrorOf(*result.fault);
  }
  return absl::OkStatus();
}

New<wavejit_module> Load(const wavejit_device& device, const wavejit_code& code) {
  const CodeObject& object = code.shared->object();
  WAVEJIT_RETURN_IF_ERROR(CheckTarget(*object.target, device.shared->target));
  auto module = std::make_shared<LoadedModule>(device.shared, code.shared);
  WAVEJIT_RETURN_IF_ERROR(module->range.Reserve(object.image_size));
  WAVEJIT_ASSIGN_OR_RETURN(module->image, Image::Load(object, module->range.start()));
  for (const Image::Segment& segment : module->image.segments()) {
    WAVEJIT_RETURN_IF_ERROR(module->range.Map(segment.mapping, segment.name));
  }
  WAVEJIT_RETURN_IF_ERROR(Construct(module));
  return std::make_unique<wavejit_module>(std::move(module));
}

absl::Status Reset(const std::shared_ptr<LoadedModule>& shared) {
  const LoadedModule& module = *shared;
  WAVEJIT_ASSIGN_OR_RETURN(const Image fresh,
                           Image::Load(module.code->object(), module.image.base()));
  const std::scoped_lock lock(module.device->running);
  for (const auto& [mapping, name] : fresh.segments()) {
    if (!mapping.writable) continue;
    std::copy_n(mapping.host, mapping.size, &module.image.bytes()[mapping.address - fresh.base()]);
  }
  return Construct(shared);
}

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_module_load(wavejit_device* device, const wavejit_code* code,
                                   wavejit_module** module) {
  return wavejit::GuardNew(module, [&]() -> wavejit::New<wavejit_module> {
    WAVEJIT_REQUIRE(device);
    WAVEJIT_REQUIRE(code);
    return wavejit::Load(*device, *code);
  });
}

void wavejit_module_destroy(wavejit_module* module) { delete module; }

wavejit_status wavejit_module_reset(wavejit_module* module) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(module);
    return wavejit::Reset(module->shared);
  });
}

wavejit_status wavejit_module_find_global(const wavejit_module* module, const char* name,
                                          wavejit_memory* memory) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(module);
    WAVEJIT_REQUIRE(name);
    WAVEJIT_REQUIRE(memory);
    const wavejit::LoadedModule& loaded = *module->shared;
    WAVEJIT_ASSIGN_OR_RETURN(const wavejit::Symbol* symbol,
                             loaded.code->object().FindVariable(name));
    *memory = {loaded.image.bytes().data() + symbol->offset, loaded.image.base() + symbol->offset,
               symbol->size};
    return absl::OkStatus();
  });
}

wavejit_status wavejit_module_get_statistics(const wavejit_module* module,
                                             const wavejit_statistics** statistics) {
  return wavejit::GuardNew(statistics, [&]() -> wavejit::New<wavejit::Statistics> {
    WAVEJIT_REQUIRE(module);
    return std::make_unique<wavejit::Statistics>(module->shared->program, module->shared->totals);
  });
}

void wavejit_statistics_destroy(const wavejit_statistics* statistics) {
  delete static_cast<const wavejit::Statistics*>(statistics);
}

wavejit_status wavejit_kernel_create(const wavejit_module* module, const char* name,
                                     wavejit_kernel** kernel) {
  return wavejit::GuardNew(kernel, [&]() -> wavejit::New<wavejit_kernel> {
    WAVEJIT_REQUIRE(module);
    WAVEJIT_ASSIGN_OR_RETURN(
        const wavejit::Kernel* found,
        module->shared->code->object().FindKernel(name == nullptr ? "" : name));
    return std::make_unique<wavejit_kernel>(module->shared, found);
  });
}

void wavejit_kernel_destroy(wavejit_kernel* kernel) { delete kernel; }

wavejit_status wavejit_kernel_get_info(const wavejit_kernel* kernel,
                                       const wavejit_kernel_info** info) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(kernel);
    WAVEJIT_REQUIRE(info);
    *info = &kernel->module->code->info(*kernel->kernel);
    return absl::OkStatus();
  });
}
