#include <algorithm>

#include "jit/engine/explain.h"
#include "runtime/api/boundary.h"
#include "runtime/api/code.h"
#include "runtime/api/info_array.h"
#include "runtime/exec/kernel_launch.h"
#include "runtime/exec/runner.h"

namespace wavejit {
namespace {

constexpr uint32_t kUsualWorkgroupSize = 256;

struct OwnedStages : wavejit_stages {
  explicit OwnedStages(std::vector<jit::Stage> made)
      : wavejit_stages{made.size()}, texts(std::move(made)) {
    for (const jit::Stage& stage : texts) rows.Add({stage.name.c_str(), stage.text.c_str()});
    stages = rows.data();
  }

  std::vector<jit::Stage> texts;
  InfoArray<wavejit_stage> rows;
};

// One workgroup or cluster, whose arguments are zeros.
absl::StatusOr<Dispatch> DispatchToExplain(const Target& target, const Kernel& kernel,
                                           const uint32_t* block) {
  if (!kernel.obstacle.empty()) return absl::InvalidArgumentError(kernel.obstacle);
  LaunchShape shape = {.block = kernel.required_workgroup_size.value_or(std::array{
                           std::min(kernel.max_workgroup_size, kUsualWorkgroupSize), 1U, 1U})};
  shape.groups = kernel.required_cluster_size.value_or(shape.groups);
  if (block != nullptr) std::copy_n(block, shape.block.size(), shape.block.begin());
  const std::vector<uint8_t> zeros(kMaxKernargBytes);
  std::vector<ArgumentBytes> arguments;
  arguments.reserve(kernel.arguments.size());
  for (const KernelArgument& argument : kernel.arguments)
    arguments.push_back(std::span(zeros).first(std::min(argument.size, kMaxKernargBytes)));
  WAVEJIT_ASSIGN_OR_RETURN(PreparedLaunch launch,
                           PrepareLaunch(target, kernel, 0, shape, arguments, 0));
  return std::move(launch.dispatch);
}

New<OwnedStages> Explain(const wavejit_code* code, const char* name, const uint32_t* block) {
  WAVEJIT_REQUIRE(code);
  const CodeObject& object = code->shared->object();
  WAVEJIT_ASSIGN_OR_RETURN(const Kernel* kernel, object.FindKernel(name == nullptr ? "" : name));
  WAVEJIT_ASSIGN_OR_RETURN(const Dispatch dispatch,
                           DispatchToExplain(*object.target, *kernel, block));
  const auto read = [&](uint64_t offset) {
    const uint64_t place = dispatch.entry + offset;
    const Section* section = object.FindSection(place);
    return section == nullptr ? std::span<const uint8_t>()
                              : object.Bytes(place, section->offset + section->size - place);
  };
  WAVEJIT_ASSIGN_OR_RETURN(
      auto stages,
      jit::ExplainKernel(*object.target, dispatch.state.Declared(), dispatch.state.mode,
                         StartOf(*object.target, dispatch), read));
  return std::make_unique<OwnedStages>(std::move(stages));
}

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_code_explain(const wavejit_code* code, const char* kernel,
                                    const uint32_t* block, const wavejit_stages** stages) {
  return wavejit::GuardNew(stages, [&] { return wavejit::Explain(code, kernel, block); });
}

void wavejit_stages_destroy(const wavejit_stages* stages) {
  delete static_cast<const wavejit::OwnedStages*>(stages);
}
