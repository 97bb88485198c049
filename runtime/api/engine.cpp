#include <string>
#include <vector>

#include "jit/engine/inspect.h"
#include "lib/isa/target.h"
#include "llvm/Config/llvm-config.h"
#include "runtime/api/boundary.h"
#include "runtime/api/commit.h"

namespace wavejit {
namespace {

struct EngineInfo : wavejit_engine_info {
  EngineInfo() : wavejit_engine_info{} {
    for (const Target& target : AllTargets()) target_names.push_back(target.name.c_str());
    version = WAVEJIT_VERSION;
    commit = BuiltCommit();
    llvm = LLVM_VERSION_STRING;
    host_cpu = host_cpu_name.c_str();
    target_count = target_names.size();
    targets = target_names.data();
  }

  std::string host_cpu_name = HostCpuName();
  std::vector<const char*> target_names;
};

}  // namespace
}  // namespace wavejit

wavejit_status wavejit_engine_get_info(const wavejit_engine_info** info) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(info);
    static const auto* const engine = new wavejit::EngineInfo;
    *info = engine;
    return absl::OkStatus();
  });
}
