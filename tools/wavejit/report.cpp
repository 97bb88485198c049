#include "tools/wavejit/report.h"

#include <algorithm>
#include <span>

#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"

namespace wavejit::cli {
namespace {

constexpr int kRunSchema = 1;

}  // namespace

void WriteEngineAndFidelity(llvm::json::OStream& json,
                            const std::vector<std::string>& approximate) {
  const wavejit_engine_info& engine = EngineInfo();
  json.attributeObject("engine", [&] {
    json.attribute("version", engine.version);
    json.attribute("commit", engine.commit);
    json.attribute("llvm", engine.llvm);
    json.attribute("host_cpu", engine.host_cpu);
  });
  json.attribute("fidelity", approximate.empty() ? "exact" : "approximate");
  json.attribute("approximate_instructions", llvm::json::Array(approximate));
}

std::string Report::Json(const CheckFlags& checks) const {
  const std::span approximate(statistics->approximate, statistics->approximate_count);
  return JsonDocument(kRunSchema, [&](llvm::json::OStream& json) {
    json.attribute("target", target);
    json.attribute("kernel", AsUtf8(kernel));
    json.attribute("wave_instructions", wave_instructions);
    json.attribute("patterns", statistics->patterns);
    json.attribute("compile_seconds", statistics->compile_seconds);
    json.attribute("run_seconds", llvm::json::Array(run_seconds));
    WriteEngineAndFidelity(json, {approximate.begin(), approximate.end()});
    if (matches_capture) json.attribute("matches_capture", *matches_capture);
    checks.WriteFindings(json);
  });
}

std::string Report::Summary() const {
  const double best = std::ranges::min(run_seconds);
  return absl::StrFormat("%s: %d wave instructions in %.3f ms%s; %d patterns compiled in %.0f ms%s",
                         llvm::demangle(kernel), wave_instructions, best * 1e3,
                         run_seconds.size() > 1 ? " at best" : "", statistics->patterns,
                         statistics->compile_seconds * 1e3,
                         matches_capture == true ? "; the same results as were captured" : "");
}

}  // namespace wavejit::cli
