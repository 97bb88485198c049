#include "tools/wavejit/bench/measure.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <optional>

#include "absl/cleanup/cleanup.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "tools/wavejit/bench/worker.h"
#include "tools/wavejit/errors.h"
#include "wavejit/remu.h"

namespace wavejit::cli::bench {
namespace {

// Runs a workload on wavejit.
class Ours {
 public:
  Ours(const Workload& workload, const Code& code, const Method& method)
      : workload_(workload),
        options_{.groups = {workload.groups},
                 .block = {kBlock},
                 .threads = method.threads,
                 .tier = method.tier,
                 .matrix = method.matrix},
        module_(Device(code.info().target), code),
        output_(workload.expected.size()) {}

  absl::StatusOr<Sample> Run() {
    std::ranges::fill(output_, 0);
    const wavejit_launch_result result = kernel_.Launch(
        options_,
        {InOut(output_), In(workload_.a), In(workload_.b), Value(uint64_t{workload_.count})});
    WAVEJIT_RETURN_IF_ERROR(workload_.Check(output_));
    const Statistics totals = module_.statistics();
    return Sample{result.run_seconds, result.wave_instructions, totals->decode_seconds,
                  totals->compile_seconds};
  }

 private:
  const Workload& workload_;
  LaunchOptions options_;
  Module module_;
  Kernel kernel_{module_};
  Words output_;
};

absl::StatusOr<decltype(&run_asm)> LoadPeer(const std::string& library) {
  // dlopen would not look for a bare name in the current folder.
  std::error_code missing;
  const bool is_here = std::filesystem::exists(library, missing);
  const std::string path = is_here ? std::filesystem::absolute(library).string() : library;
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* function = handle == nullptr ? nullptr : dlsym(handle, "run_asm");
  if (function == nullptr) return BadInput(dlerror());
  return reinterpret_cast<decltype(&run_asm)>(function);
}

// Runs the same machine code on a library with remu's ABI.
class Peer {
 public:
  Peer(const Workload& workload, const Code& code, const Method& method)
      : workload_(workload), run_(LoadPeer(method.peer)), output_(workload.expected.size()) {
    const Listing listing(code);
    for (const wavejit_instruction* instruction : listing.instructions()) {
      code_.append(reinterpret_cast<const char*>(instruction->bytes), instruction->size);
    }
  }

  absl::StatusOr<Sample> Run() {
    WAVEJIT_RETURN_IF_ERROR(run_.status());
    std::ranges::fill(output_, 0);
    const auto address = [](const Words& words) {
      return reinterpret_cast<uintptr_t>(words.data());
    };
    const std::array<uint64_t, 4> arguments = {address(output_), address(workload_.a),
                                               address(workload_.b), workload_.count};
    const auto start = std::chrono::steady_clock::now();
    const int32_t status =
        (*run_)(code_.data(), code_.size(), workload_.groups, 1, 1, kBlock, 1, 1, arguments.data());
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    if (status != 0) return BadInput("run_asm gave ", status);
    WAVEJIT_RETURN_IF_ERROR(workload_.Check(output_));
    return Sample{elapsed.count()};
  }

 private:
  const Workload& workload_;
  absl::StatusOr<decltype(&run_asm)> run_;
  std::string code_;
  Words output_;
};

template <typename Engine>
Worker StartWorker(const Workload& workload, const Code& code, const Method& method,
                   const std::string& cache_folder) {
  std::optional<Engine> engine;
  return Worker([&] {
    if (!engine) {
      setenv("WAVEJIT_CACHE_DIR", cache_folder.c_str(), /*replace=*/1);
      unsetenv("WAVEJIT_CACHE_MIB");
      engine.emplace(workload, code, method);
    }
    return engine->Run();
  });
}

// Round 0 warms both sides up. They take turns, so that a change in the host's speed hits both.
absl::Status RunRounds(Worker& ours, Worker* peer, uint32_t rounds, Result& result) {
  for (uint32_t round = 0; round <= rounds; ++round) {
    WAVEJIT_ASSIGN_OR_RETURN(const Sample sample, ours.Run());
    result.wave_instructions = sample.wave_instructions;
    result.decode_seconds = sample.decode_seconds;
    result.compile_seconds = sample.compile_seconds;
    if (round > 0) result.run_seconds.push_back(sample.run_seconds);
    if (peer == nullptr) continue;
    const absl::StatusOr<Sample> theirs = peer->Run();
    if (!theirs.ok()) {
      result.peer_error = std::string(theirs.status().message());
      result.peer_seconds.clear();
      peer = nullptr;
    } else if (round > 0) {
      result.peer_seconds.push_back(theirs->run_seconds);
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckPeer(const std::string& library) {
  const auto load = [&]() -> absl::StatusOr<Sample> {
    WAVEJIT_RETURN_IF_ERROR(LoadPeer(library).status());
    return Sample();
  };
  return Worker(load).Run().status();
}

absl::StatusOr<Result> Measure(const Workload& workload, const wavejit_isa& isa,
                               const Method& method) {
  const Code code = workload.Assemble(isa);
  // An empty cache makes the first process cold and the second warm.
  llvm::SmallString<128> folder;
  if (std::error_code error = llvm::sys::fs::createUniqueDirectory("wavejit-bench", folder)) {
    return BadInput("cannot make a temporary folder: ", error.message());
  }
  const std::string cache = folder.c_str();
  const absl::Cleanup remove = [&] { std::ignore = llvm::sys::fs::remove_directories(cache); };

  Result result = {.operations = workload.operations};
  {
    Worker cold = StartWorker<Ours>(workload, code, method, cache);
    if (method.peer.empty()) {
      WAVEJIT_RETURN_IF_ERROR(RunRounds(cold, nullptr, method.rounds, result));
    } else {
      Worker peer = StartWorker<Peer>(workload, code, method, cache + "/peer");
      WAVEJIT_RETURN_IF_ERROR(RunRounds(cold, &peer, method.rounds, result));
    }
  }
  WAVEJIT_ASSIGN_OR_RETURN(const Sample warm,
                           StartWorker<Ours>(workload, code, method, cache).Run());
  result.cached_compile_seconds = warm.compile_seconds;
  return result;
}

}  // namespace wavejit::cli::bench
