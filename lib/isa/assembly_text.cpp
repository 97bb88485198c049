#include "lib/isa/assembly_text.h"

#include "absl/strings/str_cat.h"
#include "lib/isa/assembly_limits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace wavejit {
namespace {

// A file that includes itself reaches this.
constexpr unsigned kMaxIncludes = 2000;

// MC also opens the files of .incbin here, so source is known by its name.
class IncludedFiles : public llvm::vfs::ProxyFileSystem {
 public:
  IncludedFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    const llvm::ErrorOr<llvm::vfs::Status> found = status(path);
    if (!found) return found.getError();
    if (!found->isRegularFile()) throw McFailure("'" + path.str() + "' is not a file");
    bytes_ += found->getSize();
    if (++count_ > kMaxIncludes || bytes_ > kMaxTextBytes) {
      throw McFailure(absl::StrCat("including '", path.str(), "' passes the limit of ",
                                   kMaxIncludes, " files or ", kMaxTextBytes >> 20,
                                   " MiB; does a file include itself?"));
    }
    const std::string extension = llvm::sys::path::extension(path.str()).lower();
    if (!llvm::is_contained({".s", ".asm", ".amdgcn", ".inc", ".h"}, llvm::StringRef(extension)))
      return getUnderlyingFS().openFileForRead(path);
    if (!plain_.exists(path)) {
      const auto file = getUnderlyingFS().getBufferForFile(path);
      if (!file) return file.getError();
      const std::string text = PlainText((*file)->getBuffer());
      CheckLines(text);
      plain_.addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text, path));
    }
    return plain_.openFileForRead(path);
  }

 private:
  llvm::vfs::InMemoryFileSystem plain_{/*UseNormalizedPaths=*/false};
  unsigned count_ = 0;
  uint64_t bytes_ = 0;
};

// Takes a line without its indentation.
std::string InTodaysWords(llvm::StringRef line) {
  // It only sets how much code is fetched ahead, and newer compilers call a function for it.
  if (line.starts_with(".amdhsa_inst_pref_size") && line.contains("instprefsize(")) return "";
  if (!line.starts_with(".amdgcn_target")) return line.str();
  return llvm::Regex("amdg(cn|pu)[0-9a-z.]*-amd-amdhsa-(unknown)?-")
      .sub("amdgcn-amd-amdhsa--", line);
}

}  // namespace

std::string PlainText(llvm::StringRef text) {
  text.consume_front("\xef\xbb\xbf");
  std::string plain;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    line.consume_back("\r");
    const llvm::StringRef words = line.ltrim();
    plain.append(line.drop_back(words.size())).append(InTodaysWords(words)).push_back('\n');
  }
  return plain;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> NewIncludedFiles() {
  return llvm::makeIntrusiveRefCnt<IncludedFiles>();
}

}  // namespace wavejit
