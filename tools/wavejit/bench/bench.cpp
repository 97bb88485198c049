#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>

#include "absl/strings/match.h"
#include "tools/wavejit/bench/chart.h"
#include "tools/wavejit/bench/measure.h"
#include "tools/wavejit/bench/table.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/interrupt.h"
#include "tools/wavejit/output_files.h"

namespace wavejit::cli {
namespace {

using bench::Recipe;
using bench::Results;

constexpr uint32_t kRounds = 7;
constexpr uint32_t kQuickRounds = 3;
constexpr uint32_t kMaxRounds = 10'000;
constexpr uint32_t kQuickShrink = 8;

constexpr const char* kNotes = R"(Examples:
  wavejit bench --json before.json
  wavejit bench --baseline before.json --chart speed.svg
  wavejit bench --target gfx942 --filter matrix/
  wavejit bench --quick --peer libremu.so

Exit status: 0 done, 2 bad usage or input, 3 a workload failed or gave a wrong result.)";

class BenchCommand : public Command {
 public:
  Usage Declare() override {
    return {
        "bench",
        "Measure how fast this host runs instructions and kernels",
        {{"--target", "T", "The GPU. Default: gfx1100", StoreText(target_)},
         {"--wave64", "", "Use waves of 64 lanes", StoreWave64(wave_size_)},
         {"--tier", "1|2|auto", "How code is compiled. Default: 2", StoreTier(method_.tier)},
         MatrixOption(method_.matrix),
         {"--threads", "N", "Host threads. Default: 1",
          StoreNumber(method_.threads, 1, kMaxThreads)},
         {"--filter", "TEXT", "Only workloads with this in their name; may be repeated",
          StoreEach(filters_), Occurs::kAnyNumber},
         {"--list", "", "Print the workloads' names and run nothing", StoreFlag(list_)},
         {"--quick", "", "An eighth of the work, in 3 rounds", StoreFlag(quick_)},
         {"--repeat", "N", "Timed rounds. Default: 7", StoreNumber(method_.rounds, 1, kMaxRounds)},
         {"--json", "PATH", "Write a report; - is standard output", StoreText(json_path_)},
         {"--chart", "PATH", "Write a chart as SVG", StoreText(chart_path_)},
         {"--baseline", "PATH", "Compare with a report from --json", StoreText(baseline_path_)},
         {"--peer", "LIBRARY", "Also time a shared library with remu's C ABI",
          StoreText(method_.peer)}},
        kNotes};
  }

  absl::Status Execute() override {
    const Isa isa(target_, wave_size_);
    WAVEJIT_ASSIGN_OR_RETURN(const std::vector<Recipe> recipes, Choose(isa));
    if (list_) {
      for (const Recipe& recipe : recipes) std::cout << recipe.name << '\n';
      return absl::OkStatus();
    }
    WAVEJIT_RETURN_IF_ERROR(Prepare(isa));
    const Results* baseline = baseline_ ? &*baseline_ : nullptr;
    Results results = Fingerprint(isa);
    const bool owns_output = !IsStandardOutput(json_path_) && !IsStandardOutput(chart_path_);
    bench::Table table(owns_output ? std::cout : std::cerr, results, baseline);

    const Control control;
    const CancelOnSignal cancel_on_signal(control);  // So that temporary folders are removed.
    for (const Recipe& recipe : recipes) {
      auto result = bench::Measure(recipe.make(quick_ ? kQuickShrink : 1), *isa.get(), method_);
      if (HasCaughtSignal()) return BadInput("interrupted");
      if (absl::IsInvalidArgument(result.status())) return result.status();
      if (!result.ok()) return Finding(absl::StrCat(recipe.name, ": ", result.status().message()));
      result->name = recipe.name;
      table.Add(results.rows.emplace_back(*std::move(result)));
    }
    table.Finish();

    std::vector<OutputFiles::Content> contents;
    if (!json_path_.empty()) contents.push_back({json_path_, results.Json(baseline)});
    if (!chart_path_.empty()) contents.push_back({chart_path_, bench::Chart(results, baseline)});
    return OutputFiles::Write(contents);
  }

 private:
  absl::StatusOr<std::vector<Recipe>> Choose(const Isa& isa) const {
    std::vector<Recipe> recipes = bench::ClassRecipes();
    std::ranges::move(bench::MatrixRecipes(isa), std::back_inserter(recipes));
    std::ranges::move(bench::KernelRecipes(), std::back_inserter(recipes));
    for (const std::string& filter : filters_) {
      const auto matches = [&](const Recipe& recipe) {
        return absl::StrContains(recipe.name, filter);
      };
      if (std::ranges::none_of(recipes, matches)) {
        return BadInput("--filter: no workload of ", isa->target, " has '", filter,
                        "' in its name; --list names them");
      }
    }
    std::erase_if(recipes, [&](const Recipe& recipe) {
      return !filters_.empty() && std::ranges::none_of(filters_, [&](const std::string& filter) {
        return absl::StrContains(recipe.name, filter);
      });
    });
    return recipes;
  }

  // Finds bad input before any time is spent.
  absl::Status Prepare(const Isa& isa) {
    if (method_.rounds == 0) method_.rounds = quick_ ? kQuickRounds : kRounds;
    OutputFiles outputs;
    for (const auto& [flag, path] : {std::pair{"--json", json_path_}, {"--chart", chart_path_}}) {
      if (!path.empty()) WAVEJIT_RETURN_IF_ERROR(Within(flag, outputs.Plan(path)));
    }
    if (!baseline_path_.empty()) {
      absl::StatusOr<Results> read = Results::Read(baseline_path_);
      if (!read.ok())
        return Within("cannot read the baseline '" + baseline_path_ + "'", read.status());
      baseline_ = *std::move(read);
    }
    if (method_.peer.empty()) return absl::OkStatus();
    if (!absl::StartsWith(isa->target, "gfx11") || isa->wave_size != 32) {
      return BadInput("--peer: remu's ABI is for gfx11 in wave32, not for ", isa->target,
                      " in wave", isa->wave_size);
    }
    return Within("--peer", bench::CheckPeer(method_.peer));
  }

  Results Fingerprint(const Isa& isa) const {
    const wavejit_engine_info& engine = EngineInfo();
    const char* host = std::getenv("WAVEJIT_HOST");
    return {.engine = {{"version", engine.version},
                       {"commit", engine.commit},
                       {"llvm", engine.llvm},
                       {"host_cpu", engine.host_cpu}},
            .settings = {{"target", isa->target},
                         {"wave_size", int64_t{isa->wave_size}},
                         {"tier", method_.tier == WAVEJIT_TIER_AUTO ? "auto"
                                                                    : std::to_string(method_.tier)},
                         {"matrix", method_.matrix == WAVEJIT_MATRIX_FAST ? "fast" : "exact"},
                         {"threads", int64_t{method_.threads}},
                         {"quick", quick_},
                         {"WAVEJIT_HOST", host == nullptr ? "" : host}},
            .peer = method_.peer};
  }

  std::string target_ = "gfx1100";
  uint32_t wave_size_ = 0;
  bench::Method method_;
  std::vector<std::string> filters_;
  bool list_ = false;
  bool quick_ = false;
  std::string json_path_;
  std::string chart_path_;
  std::string baseline_path_;
  std::optional<Results> baseline_;
};

}  // namespace

std::unique_ptr<Command> NewBenchCommand() { return std::make_unique<BenchCommand>(); }

}  // namespace wavejit::cli
