// The source files that line numbers point into.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace wavejit {

struct SourceLine {
  // From the text of CodeObject::SourceOf, innermost first.
  static std::vector<SourceLine> Parse(std::string_view source);

  // Whether the file is a header of a compiler or a runtime, and not the user's.
  bool IsInLibrary() const;
  // Whether `name` is its path, or the end of that.
  bool IsInFile(std::string_view name) const;
  std::string ToString() const { return file + ":" + std::to_string(line); }
  auto operator<=>(const SourceLine&) const = default;

  std::string file;
  unsigned line = 0;
};

class SourceFiles {
 public:
  // As valid UTF-8. A code object may name any path, so what is not a source file has no lines.
  const std::vector<std::string>& LinesOf(const std::string& path);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace wavejit
