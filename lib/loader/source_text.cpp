#include "lib/loader/source_text.h"

#include <array>
#include <filesystem>

#include "lib/loader/files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace wavejit {
namespace {

constexpr uint64_t kMaxSourceBytes = 16 << 20;
constexpr std::array kSourceExtensions = {".amdgcn", ".asm", ".c",   ".cc",  ".cl", ".comp",
                                          ".cpp",    ".cu",  ".cuh", ".cxx", ".h",  ".hip",
                                          ".hpp",    ".inc", ".inl", ".py",  ".s"};
constexpr std::array kLibraryPaths = {"/include/c++/", "/include/hip/", "/lib/clang/", "/prelude.h",
                                      "/triton/language/"};

}  // namespace

std::vector<SourceLine> SourceLine::Parse(std::string_view source) {
  std::vector<SourceLine> lines;
  for (const llvm::StringRef part : llvm::split(source, ", inlined at ")) {
    const auto [file, number] = part.rsplit(':');
    if (unsigned line = 0; !number.getAsInteger(10, line)) lines.push_back({file.str(), line});
  }
  return lines;
}

bool SourceLine::IsInLibrary() const {
  return llvm::any_of(kLibraryPaths,
                      [&](const char* part) { return llvm::StringRef(file).contains(part); });
}

bool SourceLine::IsInFile(std::string_view name) const {
  return file == name || file.ends_with("/" + std::string(name));
}

const std::vector<std::string>& SourceFiles::LinesOf(const std::string& path) {
  const auto [entry, is_new] = files_.try_emplace(path);
  std::vector<std::string>& lines = entry->second;
  if (!is_new) return lines;
  std::error_code missing;
  const std::string real = std::filesystem::canonical(path, missing);
  if (!std::filesystem::is_regular_file(real, missing) ||
      !llvm::is_contained(kSourceExtensions, llvm::sys::path::extension(real).lower())) {
    return lines;
  }
  const auto file = ReadFile(real, kMaxSourceBytes);
  llvm::StringRef text = file.ok() ? (*file)->getBuffer() : "";
  text.consume_front("\xef\xbb\xbf");
  // As clang counts lines.
  while (!text.empty()) {
    const llvm::StringRef line = text.take_front(text.find_first_of("\r\n"));
    text = text.drop_front(line.size());
    if (!text.consume_front("\r\n")) text = text.substr(1);
    std::string& kept =
        lines.emplace_back(llvm::json::isUTF8(line) ? line.str() : llvm::json::fixUTF8(line));
    std::ranges::replace_if(kept, [](uint8_t c) { return c < ' ' && c != '\t'; }, ' ');
  }
  return lines;
}

}  // namespace wavejit
