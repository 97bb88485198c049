#include "lib/loader/toolchain.h"

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "lib/loader/files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

namespace wavejit {
namespace {

namespace fs = llvm::sys::fs;

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string Locate(const std::string& name) {
  const llvm::ErrorOr<std::string> found = llvm::sys::findProgramByName(name);
  return found && fs::exists(*found) ? *found : "";
}

// The words of the commands that the installed hipcc would run.
const std::vector<std::string>& WordsOfHipcc() {
  static const std::vector<std::string> words = [] {
    std::vector<std::string> all;
    const std::string hipcc = Locate("hipcc");
    if (hipcc.empty()) return all;
    const Workspace workspace;
    const std::string log = workspace.Path("log");
    llvm::sys::ExecuteAndWait(hipcc,
                              {hipcc, "-###", "--offload-arch=gfx90a", "--offload-device-only",
                               "-c", "-x", "hip", "/dev/null"},
                              std::nullopt, {{""}, {log}, {log}});
    if (const auto text = ReadFile(log); text.ok()) {
      for (const llvm::StringRef word : llvm::split((*text)->getBuffer(), '"'))
        all.push_back(word.str());
    }
    return all;
  }();
  return words;
}

std::string FileOfHipcc(llvm::StringRef start_of_name) {
  for (const std::string& word : WordsOfHipcc()) {
    if (std::filesystem::path(word).filename().string().starts_with(start_of_name) &&
        word.starts_with('/') && fs::is_regular_file(word))
      return word;
  }
  return "";
}

absl::Status Missing(const char* package, const std::string& path, const char* variable) {
  return absl::FailedPreconditionError(absl::StrCat("compiling this needs ", package, ", but ",
                                                    path, " does not exist; install it or set ",
                                                    variable));
}

}  // namespace

absl::StatusOr<std::string> FindClang() {
  const std::string chosen = Setting("WAVEJIT_CLANG");
  std::string path = Locate(chosen.empty() ? WAVEJIT_CLANG : chosen);
  if (path.empty() && chosen.empty()) path = Locate("clang-22");
  if (path.empty() && chosen.empty()) path = FileOfHipcc("clang");
  if (!path.empty()) return path;
  return Missing("clang-22", chosen.empty() ? WAVEJIT_CLANG : chosen, "WAVEJIT_CLANG");
}

absl::StatusOr<std::string> FindLibclc() {
  const std::string chosen = Setting("WAVEJIT_LIBCLC");
  std::string path = chosen.empty() ? WAVEJIT_LIBCLC : chosen;
  if (fs::exists(path)) return path;
  return Missing("libclc-22", path, "WAVEJIT_LIBCLC");
}

absl::StatusOr<std::string> FindDeviceLibraries() {
  const auto within = [](std::initializer_list<std::string> prefixes) {
    for (const std::string& prefix : prefixes) {
      for (const char* folder : {"/amdgcn/bitcode", "/lib/amdgcn/bitcode"}) {
        if (!prefix.empty() && fs::exists(prefix + folder + "/ockl.bc")) return prefix + folder;
      }
    }
    return std::string();
  };
  std::string folder = within({Setting("ROCM_PATH")});
  if (folder.empty()) folder = std::filesystem::path(FileOfHipcc("ockl.bc")).parent_path();
  if (folder.empty()) folder = within({Setting("CONDA_PREFIX"), "/opt/rocm", WAVEJIT_ROCM});
  if (!folder.empty()) return folder;
  return absl::FailedPreconditionError(
      "compiling HIP needs ROCm's device libraries; install hipcc, or install rocm-device-libs "
      "from conda-forge and set ROCM_PATH to its prefix");
}

}  // namespace wavejit
