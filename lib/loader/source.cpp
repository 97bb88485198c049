#include "lib/loader/source.h"

#include <cstdlib>
#include <filesystem>
#include <memory>

#include "absl/strings/str_cat.h"
#include "lib/isa/assembler.h"
#include "lib/isa/status_macros.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace wavejit {
namespace {

namespace fs = llvm::sys::fs;

constexpr const char* kDefaultOpenClTarget = "gfx1100";

// Replaces the three functions that libclc gets wrong (see libclc_arguments.h). A launch has no
// global offset. gnu_inline lets a program still bring its own definitions.
constexpr std::string_view kPrelude = R"(
#ifndef WAVEJIT_NO_PRELUDE
#define WAVEJIT_BUILTIN extern inline __attribute__((gnu_inline, always_inline, overloadable))
WAVEJIT_BUILTIN size_t get_global_offset(uint __d) { return 0; }
WAVEJIT_BUILTIN size_t get_global_id(uint __d) {
  return get_group_id(__d) * get_local_size(__d) + get_local_id(__d);
}
WAVEJIT_BUILTIN uint get_work_dim(void) {
  return ((__constant ushort*)__builtin_amdgcn_dispatch_ptr())[1] & 3;
}
#undef WAVEJIT_BUILTIN
#endif
)";

absl::Status About(const std::string& path, const std::string& message) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", message));
}

// A private folder that is removed with its files.
class Workspace {
 public:
  Workspace() : error_(fs::createUniqueDirectory("wavejit", folder_)) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    if (!error_) std::filesystem::remove_all(folder_.c_str(), error_);
  }

  std::string Path(const char* name) const { return (folder_ + "/" + name).str(); }

  absl::StatusOr<std::string> Write(const char* name, std::string_view text) const {
    const std::error_code error =
        error_ ? error_ : llvm::sys::writeFileWithEncoding(Path(name), text);
    if (error) return About(Path(name), "cannot write a temporary file: " + error.message());
    return Path(name);
  }

 private:
  llvm::SmallString<128> folder_;
  std::error_code error_;
};

absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(const std::string& path) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) return About(path, error.message());
  // A device such as /dev/zero has no end.
  if (status.type() != fs::file_type::regular_file && status.type() != fs::file_type::fifo_file) {
    return About(path, "not a file");
  }
  if (status.getSize() > kMaxFileBytes) {
    return About(path, absl::StrCat("above the limit of ", kMaxFileBytes >> 30, " GiB"));
  }
  auto buffer =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) return About(path, buffer.getError().message());
  return std::move(*buffer);
}

absl::StatusOr<std::string> FindTool(const char* variable, const char* configured,
                                     const char* package) {
  const char* chosen = std::getenv(variable);
  std::string path = chosen != nullptr && *chosen != '\0' ? chosen : configured;
  if (const auto found = llvm::sys::findProgramByName(path)) path = *found;
  if (fs::exists(path)) return path;
  return absl::FailedPreconditionError(absl::StrCat("compiling OpenCL C needs ", package, ", but ",
                                                    path, " does not exist; install it or set ",
                                                    variable));
}

absl::StatusOr<CodeObject> LoadAssembly(std::string_view text, const std::string& file_name,
                                        const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto elf,
                           Assemble(text, {options.target, options.wave64, file_name}));
  return LoadElf(elf, options);
}

absl::StatusOr<CodeObject> LoadOpenClFile(const std::string& path, const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto elf, CompileOpenCl(path, options));
  return LoadElf(elf, options);
}

absl::StatusOr<CodeObject> LoadByExtension(const std::string& path, const SourceOptions& options) {
  WAVEJIT_ASSIGN_OR_RETURN(const auto file, ReadFile(path));
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".cl") return LoadOpenClFile(path, options);
  if (extension == ".s" || extension == ".asm") {
    return LoadAssembly(file->getBuffer(), path, options);
  }
  return LoadElf(llvm::arrayRefFromStringRef(file->getBuffer()), options);
}

}  // namespace

absl::StatusOr<std::vector<uint8_t>> CompileOpenCl(const std::string& path,
                                                   const SourceOptions& options) {
  const std::string target = options.target.empty() ? kDefaultOpenClTarget : options.target;
  WAVEJIT_RETURN_IF_ERROR(FindTarget(target).status());
  WAVEJIT_ASSIGN_OR_RETURN(const auto clang, FindTool("WAVEJIT_CLANG", WAVEJIT_CLANG, "clang-22"));
  WAVEJIT_ASSIGN_OR_RETURN(const auto libclc,
                           FindTool("WAVEJIT_LIBCLC", WAVEJIT_LIBCLC, "libclc-22"));
  const Workspace workspace;
  WAVEJIT_ASSIGN_OR_RETURN(const std::string prelude, workspace.Write("prelude.h", kPrelude));
  const std::string output = workspace.Path("kernel.hsaco");
  const std::string log = workspace.Path("log");
  const std::string cpu = "-mcpu=" + target;
  // clang would read a leading - as an option, and a leading @ as a file of options.
  const std::string input = path.starts_with('-') || path.starts_with('@') ? "./" + path : path;

  std::vector<llvm::StringRef> command = {clang, "--target=amdgcn-amd-amdhsa", cpu, "-O3"};
  command.insert(command.end(), {"-nogpulib", "-cl-std=CL1.2", "-cl-kernel-arg-info"});
  command.insert(command.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", libclc});
  command.insert(command.end(), {"-include", prelude});
  if (options.wave64) command.emplace_back("-mwavefrontsize64");
  command.insert(command.end(), options.clang_options.begin(), options.clang_options.end());
  command.insert(command.end(), {"-x", "cl", input, "-o", output});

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

absl::StatusOr<CodeObject> LoadElf(std::span<const uint8_t> elf, const SourceOptions& options) {
  ParseOptions parse{.wave64 = options.wave64};
  if (!options.target.empty()) {
    WAVEJIT_ASSIGN_OR_RETURN(parse.target, FindTarget(options.target));
  }
  return ParseCodeObject(elf, parse);
}

absl::StatusOr<CodeObject> LoadAssembly(std::string_view text, const SourceOptions& options) {
  return LoadAssembly(text, AssemblerOptions().file_name, options);
}

absl::StatusOr<CodeObject> LoadOpenCl(std::string_view text, const SourceOptions& options) {
  const Workspace workspace;
  WAVEJIT_ASSIGN_OR_RETURN(const std::string path, workspace.Write("source.cl", text));
  return LoadOpenClFile(path, options);
}

absl::StatusOr<CodeObject> LoadFile(const std::string& path, const SourceOptions& options) {
  absl::StatusOr<CodeObject> code = LoadByExtension(path, options);
  const std::string message(code.status().message());
  if (code.ok() || message.starts_with(path + ":")) return code;
  return absl::Status(code.status().code(), absl::StrCat(path, ": ", message));
}

}  // namespace wavejit
