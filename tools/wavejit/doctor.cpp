// Each check does the real thing, so it cannot disagree with the other subcommands.
#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "llvm/Support/MemoryBuffer.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/exec/folder.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kGetRocm =
    "micromamba create -p PREFIX -c conda-forge hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3\n"
    "export ROCM_PATH=PREFIX";

using Found = absl::StatusOr<std::string>;

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Found CheckEngine() {
  const Code code = Code::FromBytes("s_endpgm", WAVEJIT_LANGUAGE_ASSEMBLY, {"gfx1100"});
  Kernel(Module(Device("gfx1100"), code)).Launch({}, {});
  return absl::StrCat("LLVM ", EngineInfo().llvm, " on ", EngineInfo().host_cpu);
}

Found CheckCache() {
  const CacheInfo cache;
  if (cache->limit_bytes == 0) return "turned off";
  if (access(cache->folder, W_OK) == 0) return cache->folder;
  return BadInput("cannot write '", cache->folder, "', so each process compiles afresh");
}

Found CheckOpenCl() {
  Code::FromBytes("kernel void k(global int* p) { *p = get_global_id(0); }",
                  WAVEJIT_LANGUAGE_OPENCL);
  return "compiles";
}

Found CheckHip() {
  WAVEJIT_ASSIGN_OR_RETURN(const auto folder, ExecFolder::Create());
  const fs::path source = folder->path() / "check.hip";
  std::ofstream(source)
      << "#include <hip/hip_runtime.h>\n__global__ void k() { __syncthreads(); }\n";
  Code::FromFile(source);
  return "compiles";
}

Found CheckShim() {
  WAVEJIT_ASSIGN_OR_RETURN(const auto folder, ExecFolder::Create());
  WAVEJIT_RETURN_IF_ERROR(folder->Export());
  return ShimPath().string();
}

Found CheckRuntime(const std::string& wanted) {
  std::vector<std::string> folders =
      absl::StrSplit(Setting("LD_LIBRARY_PATH"), ':', absl::SkipEmpty());
  for (const std::string& prefix :
       {Setting("ROCM_PATH"), Setting("CONDA_PREFIX"), std::string("/opt/rocm")}) {
    if (!prefix.empty()) folders.push_back(prefix + "/lib");
  }
  folders.insert(folders.end(), {"/usr/lib/x86_64-linux-gnu", "/usr/lib64"});
  for (const std::string& folder : folders) {
    const std::string path = folder + "/libhsa-runtime64.so.1";
    const auto library = llvm::MemoryBuffer::getFile(path);
    if (!library) continue;
    // HIP's list of targets may be shorter.
    auto hip = llvm::MemoryBuffer::getFile(folder + "/libamdhip64.so.7");
    if (!hip) hip = llvm::MemoryBuffer::getFile(folder + "/libamdhip64.so.6");
    std::vector<std::string> known;
    for (const char* target : std::span(EngineInfo().targets, EngineInfo().target_count)) {
      if ((*library)->getBuffer().contains(target) &&
          (!hip || (*hip)->getBuffer().contains(target)))
        known.emplace_back(target);
    }
    std::string text = absl::StrCat(path, " knows ", absl::StrJoin(known, ", "));
    if (llvm::is_contained(known, wanted)) return text;
    return BadInput(text, ", but not ", wanted);
  }
  return BadInput("libhsa-runtime64.so.1 was not found");
}

// Where Vulkan's loader looks for the manifests of drivers.
std::vector<fs::path> VulkanManifests() {
  std::string chosen = Setting("VK_DRIVER_FILES");
  if (chosen.empty()) chosen = Setting("VK_ICD_FILENAMES");
  std::vector<std::string> places = absl::StrSplit(chosen, ':', absl::SkipEmpty());
  if (places.empty()) {
    const std::string shared = Setting("XDG_DATA_DIRS");
    places = absl::StrSplit(absl::StrCat("/etc:", Setting("HOME"), "/.local/share:",
                                         shared.empty() ? "/usr/local/share:/usr/share" : shared),
                            ':', absl::SkipEmpty());
    for (std::string& place : places) place += "/vulkan/icd.d";
  }
  std::vector<fs::path> manifests;
  for (const std::string& place : places) {
    std::error_code error;
    if (fs::is_regular_file(place, error)) manifests.emplace_back(place);
    for (const auto& entry : fs::directory_iterator(place, error)) manifests.push_back(entry);
  }
  return manifests;
}

Found CheckVulkan(const std::string& target) {
  if (!target.starts_with("gfx11") && !target.starts_with("gfx120"))
    return BadInput("RADV does not drive ", target);
  if (dlopen("libvulkan.so.1", RTLD_LAZY) == nullptr) return BadInput(dlerror());
  for (const fs::path& path : VulkanManifests()) {
    const auto manifest = llvm::MemoryBuffer::getFile(path.string());
    if (manifest && (*manifest)->getBuffer().contains("libvulkan_radeon.so"))
      return absl::StrCat("RADV, from ", path.string());
  }
  return BadInput("Vulkan's loader knows no RADV");
}

class DoctorCommand : public Command {
 public:
  Usage Declare() override {
    return {"doctor",
            "Say what is missing on this machine, and how to get it",
            {{"--target", "T", "The GPU that the runtime must know. Default: gfx1100",
              StoreText(target_)}},
            "The status is 2 if wavejit itself cannot work. The optional parts leave it 0."};
  }

  absl::Status Execute() override {
    const Device known(target_);
    const bool engine = Show("engine", CheckEngine, "wavejit needs an x86-64 CPU with AVX2");
    const bool shim = Show("exec", CheckShim, "reinstall wavejit, or set TMPDIR to a plain path");
    Show("code cache", CheckCache, "export WAVEJIT_CACHE_DIR=FOLDER");
    Show("OpenCL C", CheckOpenCl, "apt-get install clang-22 lld-22 libclc-22");
    Show("HIP source", CheckHip,
         absl::StrCat("apt-get install clang-22 lld-22 libamdhip64-dev\n", kGetRocm));
    Show(
        "ROCm runtime", [&] { return CheckRuntime(target_); },
        absl::StrCat(kGetRocm, "\ngfx950 needs ROCm 7; tinygrad needs no runtime"));
    Show(
        "Vulkan", [&] { return CheckVulkan(target_); },
        "apt-get install mesa-vulkan-drivers, and choose gfx1100, gfx1151 or gfx1201\n"
        "the last two need Mesa 25, which Debian 12 has in bookworm-backports");
    return engine && shim ? absl::OkStatus() : BadInput("wavejit cannot work here");
  }

 private:
  static bool Show(const char* part, const std::function<Found()>& check, const std::string& cure) {
    Found found;
    try {
      found = check();
    } catch (const Error& error) {
      found = BadInput(error.what());
    }
    const std::string text =
        found.ok() ? *found : absl::StrCat(found.status().message(), "\nto fix: ", cure);
    std::cout << absl::StreamFormat(
        "%-8s %-13s %s\n", found.ok() ? "ok" : "missing", part,
        absl::StrReplaceAll(text, {{"\n", "\n" + std::string(23, ' ')}}));
    return found.ok();
  }

  std::string target_ = "gfx1100";
};

}  // namespace

std::unique_ptr<Command> NewDoctorCommand() { return std::make_unique<DoctorCommand>(); }

}  // namespace wavejit::cli
