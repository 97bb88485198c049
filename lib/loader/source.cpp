#include "lib/loader/source.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/isa/assembler.h"
#include "lib/loader/elf_target.h"
#include "lib/loader/files.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace wavejit {
namespace {

absl::StatusOr<CodeObject> LoadAssembly(std::string_view text,
                                        const std::optional<std::string>& path,
                                        const SourceOptions& options) {
  const std::string name = path.value_or(AssemblerOptions().file_name);
  WAVEJIT_ASSIGN_OR_RETURN(
      const auto elf, Assemble(text, {options.target, options.wave64, name, path.has_value()}));
  return LoadElf(elf, options);
}

absl::StatusOr<CodeObject> LoadOpenClFile(const std::string& path, SourceOptions options) {
  if (options.hidden_layout == HiddenLayout::kUnstated) {
    options.hidden_layout = HiddenLayout::kLinkedLibclc;
  }
  WAVEJIT_ASSIGN_OR_RETURN(const auto elf, CompileOpenCl(path, options));
  return LoadElf(elf, options);
}

absl::StatusOr<CodeObject> Parse(std::span<const uint8_t> elf, const SourceOptions& options) {
  ParseOptions parse{.wave64 = options.wave64, .hidden_layout = options.hidden_layout};
  if (!options.target.empty()) {
    WAVEJIT_ASSIGN_OR_RETURN(parse.target, FindTargetToRun(options.target));
  }
  return ParseCodeObject(elf, parse);
}

std::string ProcessorOf(const BundledCode& code) {
  return code.target_id.substr(0, code.target_id.find(':'));
}

// Drops code whose settings cannot run, where its processor has other code.
void PreferSettings(std::vector<BundledCode>& bundled) {
  std::set<std::string> served;
  for (const BundledCode& code : bundled) {
    if (CheckSettings(code.target_id).ok()) served.insert(ProcessorOf(code));
  }
  std::erase_if(bundled, [&](const BundledCode& code) {
    return !CheckSettings(code.target_id).ok() && served.contains(ProcessorOf(code));
  });
}

// Keeps the code for the target, or else generic code that it runs.
absl::Status KeepTarget(std::vector<BundledCode>& bundled, const std::string& wanted) {
  WAVEJIT_ASSIGN_OR_RETURN(const Target* device, FindTargetToRun(wanted));
  PreferSettings(bundled);
  std::set<std::string> present;
  for (const BundledCode& code : bundled) present.insert(ProcessorOf(code));
  std::erase_if(bundled, [&](const BundledCode& code) {
    const absl::StatusOr<const Target*> own = FindTarget(code.target_id);
    return !own.ok() || (present.contains(device->name) ? *own != device : !Runs(*device, **own));
  });
  return bundled.empty() ? WrongTarget(absl::StrJoin(present, ", "), wanted) : absl::OkStatus();
}

absl::StatusOr<CodeObject> Choose(std::vector<BundledCode> bundled, const SourceOptions& options) {
  if (options.target.empty()) {
    PreferSettings(bundled);
  } else {
    WAVEJIT_RETURN_IF_ERROR(KeepTarget(bundled, options.target));
  }
  std::set<std::string> targets;
  for (const BundledCode& code : bundled) targets.insert(ProcessorOf(code));
  if (targets.size() > 1) {
    return absl::InvalidArgumentError("it has code for several targets, so name one of: " +
                                      absl::StrJoin(targets, ", "));
  }
  std::set<std::string> kernels;
  std::optional<CodeObject> first;
  size_t first_count = 0;
  for (const BundledCode& each : bundled) {
    WAVEJIT_ASSIGN_OR_RETURN(CodeObject code, Parse(each.elf, options));
    if (bundled.size() == 1 || (!options.kernel.empty() && code.FindKernel(options.kernel).ok())) {
      return code;
    }
    for (const Kernel& kernel : code.kernels) {
      if (kernel.role == KernelRole::kNormal) kernels.insert(kernel.name);
    }
    if (first || kernels.empty()) continue;
    first = std::move(code);
    first_count = kernels.size();
  }
  if (options.kernel.empty() && first && first_count == kernels.size()) return *std::move(first);
  return absl::InvalidArgumentError(absl::StrCat(
      options.kernel.empty() ? "there are several kernels, so name one of: "
                             : "no one kernel is named '" + options.kernel + "'; present: ",
      absl::StrJoin(kernels, ", ")));
}

absl::StatusOr<CodeObject> LoadByExtension(const std::string& path, const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto file, ReadFile(path));
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".cl") return LoadOpenClFile(path, options);
  if (extension == ".hip") {
    WAVEJIT_ASSIGN_OR_RETURN(const auto elf, CompileHip(path, options));
    return LoadElf(elf, options);
  }
  if (extension == ".s" || extension == ".asm" || extension == ".amdgcn") {
    return LoadAssembly(file->getBuffer(), path, options);
  }
  return LoadElf(llvm::arrayRefFromStringRef(file->getBuffer()), options);
}

absl::Status Naming(const std::string& path, const absl::Status& error) {
  const std::string message(error.message());
  if (message.starts_with(path + ":")) return error;
  return {error.code(), absl::StrCat(path, ": ", message)};
}

}  // namespace

absl::StatusOr<CodeObject> LoadElf(std::span<const uint8_t> elf, const SourceOptions& options) {
  if (!MayHoldBundles(elf)) return Parse(elf, options);
  WAVEJIT_ASSIGN_OR_RETURN(std::vector<BundledCode> bundled, Unbundle(elf));
  return Choose(std::move(bundled), options);
}

absl::StatusOr<CodeObject> LoadAssembly(std::string_view text, const SourceOptions& options) {
  return LoadAssembly(text, std::nullopt, options);
}

absl::StatusOr<CodeObject> LoadOpenCl(std::string_view text, const SourceOptions& options) {
  const Workspace workspace;
  WAVEJIT_ASSIGN_OR_RETURN(const std::string path, workspace.Write("source.cl", text));
  return LoadOpenClFile(path, options);
}

absl::StatusOr<CodeObject> LoadFile(const std::string& path, const SourceOptions& options) {
  absl::StatusOr<CodeObject> code = LoadByExtension(path, options);
  if (code.ok()) return code;
  return Naming(path, code.status());
}

absl::StatusOr<std::vector<BundledCode>> UnbundleFile(const std::string& path,
                                                      const std::string& target) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto file, ReadFile(path));
  const llvm::ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef(file->getBuffer());
  if (!MayHoldBundles(bytes)) return std::vector<BundledCode>();
  absl::StatusOr<std::vector<BundledCode>> bundled = Unbundle(bytes);
  const absl::Status status =
      bundled.ok() && !target.empty() ? KeepTarget(*bundled, target) : bundled.status();
  if (status.ok()) return bundled;
  return Naming(path, status);
}

}  // namespace wavejit
