#include "tools/wavejit/exec/summary.h"

#include <algorithm>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "llvm/Demangle/Demangle.h"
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
  if (entry.get("captured") != nullptr) ++summary.captures;
  if (entry.get("not_captured") != nullptr) ++summary.failed_captures;
}

void WriteTotals(llvm::json::OStream& json, const ExecSummary::Totals& totals) {
  json.attribute("launches", totals.launches);
  json.attribute("wave_instructions", totals.wave_instructions);
  json.attribute("run_seconds", totals.run_seconds);
  json.attribute("compile_seconds", totals.compile_seconds);
}

std::string Row(std::string name, const ExecSummary::Totals& row, double all_seconds) {
  std::ranges::replace_if(name, absl::ascii_iscntrl, '?');
  const auto ratio = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
  return absl::StrFormat("%6.1f%% %11.3f %9d %15d %10.1f %11.1f  %s\n",
                         100 * ratio(row.run_seconds, all_seconds), 1e3 * row.run_seconds,
                         row.launches, row.wave_instructions,
                         ratio(1e-6 * static_cast<double>(row.wave_instructions), row.run_seconds),
                         1e3 * row.compile_seconds, name);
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

std::string ExecSummary::Table() const {
  std::vector<std::pair<std::string, Totals>> rows(kernels.begin(), kernels.end());
  std::ranges::sort(rows, std::greater(), [](auto& row) { return row.second.run_seconds; });
  std::string table = absl::StrFormat("%7s %11s %9s %15s %10s %11s  kernel\n", "time", "run ms",
                                      "launches", "instructions", "M instr/s", "compile ms");
  for (const auto& [name, row] : rows) table += Row(llvm::demangle(name), row, totals.run_seconds);
  return table + Row("total", totals, totals.run_seconds);
}

}  // namespace wavejit::cli
