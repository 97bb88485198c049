// Compiles source with clang.
#include "absl/strings/str_cat.h"
#include "lib/loader/files.h"
#include "lib/loader/source.h"
#include "lib/loader/toolchain.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

namespace wavejit {
namespace {

constexpr const char* kDefaultTarget = "gfx1100";

constexpr std::string_view kHipCompat =
#include "hip_compat.inc"
    ;
constexpr std::string_view kOpenClCompat =
#include "opencl_compat.inc"
    ;

absl::StatusOr<std::string> TargetOf(const SourceOptions& options) {
  std::string target = options.target.empty() ? kDefaultTarget : options.target;
  WAVEJIT_RETURN_IF_ERROR(FindTarget(target).status());
  return target;
}

absl::StatusOr<std::vector<uint8_t>> RunClang(const std::string& path, const char* language,
                                              std::vector<std::string> words,
                                              std::string_view prelude_text,
                                              const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto clang, FindClang());
  const Workspace workspace;
  WAVEJIT_ASSIGN_OR_RETURN(const std::string prelude, workspace.Write("prelude.h", prelude_text));
  const std::string output = workspace.Path("kernel.hsaco");
  const std::string log = workspace.Path("log");
  // clang would read a leading - as an option, and a leading @ as a file of options.
  const std::string input = path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
  words.insert(words.begin(), {clang, "-O3", "-g", "-include", prelude});
  if (options.wave64) words.emplace_back("-mwavefrontsize64");
  words.insert(words.end(), options.clang_options.begin(), options.clang_options.end());
  words.insert(words.end(), {"-x", language, input, "-o", output});
  const std::vector<llvm::StringRef> command(words.begin(), words.end());

  std::string failure;
  if (llvm::sys::ExecuteAndWait(clang, command, std::nullopt, {{""}, {log}, {log}}, 0, 0,
                                &failure) != 0) {
    if (const auto text = ReadFile(log); text.ok()) failure += (*text)->getBuffer().rtrim();
    return About(path, "clang failed:\n" + failure);
  }
  const auto elf = ReadFile(output);
  if (!elf.ok()) return About(path, "clang wrote no code object");
  return llvm::arrayRefFromStringRef((*elf)->getBuffer()).vec();
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> LinkWithClang(std::span<const uint8_t> object,
                                                   const std::string& target) {
  const Workspace workspace;
  WAVEJIT_ASSIGN_OR_RETURN(
      const std::string path,
      workspace.Write("kernel.o", llvm::toStringRef({object.data(), object.size()})));
  return RunClang(path, "none", {"--target=amdgcn-amd-amdhsa", "-mcpu=" + target, "-nogpulib"}, "",
                  {});
}

absl::StatusOr<std::vector<uint8_t>> CompileOpenCl(const std::string& path,
                                                   const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const std::string target, TargetOf(options));
  WAVEJIT_ASSIGN_OR_RETURN(const auto libclc, FindLibclc());
  return RunClang(path, "cl",
                  {"--target=amdgcn-amd-amdhsa", "-mcpu=" + target, "-nogpulib", "-cl-std=CL1.2",
                   "-cl-kernel-arg-info", "-Xclang", "-mlink-builtin-bitcode", "-Xclang", libclc},
                  kOpenClCompat, options);
}

absl::StatusOr<std::vector<uint8_t>> CompileHip(const std::string& path,
                                                const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const std::string target, TargetOf(options));
  WAVEJIT_ASSIGN_OR_RETURN(const std::string libraries, FindDeviceLibraries());
  std::vector<std::string> words = {"--offload-arch=" + target, "--offload-device-only",
                                    "--no-gpu-bundle-output", "-std=c++17",
                                    "--rocm-device-lib-path=" + libraries};
  if (options.wave64) words.emplace_back("-D__AMDGCN_WAVEFRONT_SIZE=64");
  return RunClang(path, "hip", std::move(words), kHipCompat, options);
}

}  // namespace wavejit
