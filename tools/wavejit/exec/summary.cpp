#include "tools/wavejit/exec/summary.h"

#include <fstream>

#include "tools/wavejit/report.h"

namespace wavejit::cli {
namespace {

constexpr int kSchema = 1;

void AddEntry(const llvm::json::Object& entry, ExecSummary& summary) {
  if (const auto kernel = entry.getString("kernel")) {
    for (ExecSummary::Totals* totals : {&summary.totals, &summary.kernels[kernel->str()]}) {
      totals->launches += entry.getInteger("launches").value_or(0);
      totals->wave_instructions += entry.getInteger("wave_instructions").value_or(0);
      totals->run_seconds += entry.getNumber("run_seconds").value_or(0);
      totals->compile_seconds += entry.getNumber("compile_seconds").value_or(0);
    }
  }
  if (const auto name = entry.getString("approximate")) summary.approximate.insert(name->str());
  for (const char* key : {"fault", "limit"}) {
    if (const auto message = entry.getString(key)) summary.faults.push_back(message->str());
  }
  summary.passed_limit |= entry.get("limit") != nullptr;
}

void WriteTotals(llvm::json::OStream& json, const ExecSummary::Totals& totals) {
  json.attribute("launches", totals.launches);
  json.attribute("wave_instructions", totals.wave_instructions);
  json.attribute("run_seconds", totals.run_seconds);
  json.attribute("compile_seconds", totals.compile_seconds);
}

}  // namespace

ExecSummary ExecSummary::Read(const std::filesystem::path& folder, const Checker* checker) {
  ExecSummary summary;
  std::error_code error;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    if (!file.path().filename().string().starts_with("ledger-")) continue;
    ++summary.processes;
    std::ifstream ledger(file.path());
    for (std::string line; std::getline(ledger, line);) {
      // A process that is still running may be in the middle of a line.
      const auto entry = llvm::expectedToOptional(llvm::json::parse(line));
      if (!entry || entry->getAsObject() == nullptr) continue;
      AddEntry(*entry->getAsObject(), summary);
      const auto report = entry->getAsObject()->getString("report");
      if (report && checker != nullptr) checker->Merge(report->str());
    }
  }
  return summary;
}

std::string ExecSummary::Json(const std::string& target, uint32_t gpus,
                              const CheckFlags& checks) const {
  return JsonDocument(kSchema, [&](llvm::json::OStream& json) {
    json.attribute("target", target);
    json.attribute("gpus", gpus);
    json.attribute("processes", processes);
    WriteTotals(json, totals);
    json.attributeArray("kernels", [&] {
      for (const auto& kernel : kernels) {
        json.object([&] {
          json.attribute("kernel", kernel.first);
          WriteTotals(json, kernel.second);
        });
      }
    });
    json.attribute("faults", llvm::json::Array(faults));
    WriteEngineAndFidelity(json, {approximate.begin(), approximate.end()});
    checks.WriteFindings(json);
  });
}

}  // namespace wavejit::cli
