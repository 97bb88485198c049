#include "jit/x86/host.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "absl/strings/str_join.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

namespace wavejit::jit::x86 {
namespace {

Host Detect() {
  const llvm::StringMap<bool> present = llvm::sys::getHostCPUFeatures();
  const auto has_all = [&](std::initializer_list<const char*> names) {
    return llvm::all_of(names, [&](const char* name) { return present.lookup(name); });
  };
  if (!has_all({"avx2", "fma", "f16c", "bmi", "bmi2", "lzcnt", "movbe"})) {
    return {"x86-64-v3", "", 8, absl::FailedPreconditionError("this CPU lacks AVX2, FMA or F16C")};
  }
  const bool wide = has_all({"avx512f", "avx512vl", "avx512bw", "avx512dq"});
  const char* setting = std::getenv("WAVEJIT_HOST");  // NOLINT(concurrency-mt-unsafe)
  const std::string_view wanted = setting == nullptr ? "" : setting;
  if (wanted == "avx2") return {"x86-64-v3", "", 8};
  if (wanted == "avx2x2") return {"x86-64-v3", "", 16, absl::OkStatus(), true};
  if (!wanted.empty()) {
    return {"x86-64-v3", "", 8, absl::InvalidArgumentError("WAVEJIT_HOST must be avx2 or avx2x2")};
  }

  std::vector<std::string> features;
  for (const auto& [name, on] : present) features.push_back((on ? "+" : "-") + name.str());
  std::ranges::sort(features);
  return {llvm::sys::getHostCPUName().str(), absl::StrJoin(features, ","), wide ? 16U : 8U};
}

}  // namespace

Geometry GeometryFor(const Host& host, unsigned wave_size) {
  return {wave_size, host.chunk_lanes, host.chunk_lanes == 16 && !host.halves_vectors};
}

const Host& TheHost() {
  static const Host& host = *new Host(Detect());
  return host;
}

}  // namespace wavejit::jit::x86
