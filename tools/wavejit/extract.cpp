#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "absl/strings/ascii.h"
#include "tools/wavejit/command.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/inspect.hpp"

namespace wavejit::cli {
namespace {

// The target's name comes from the file, so it must not steer the path.
std::string Harmless(std::string name) {
  std::ranges::replace_if(
      name, [](char c) { return !absl::ascii_isalnum(c) && c != '+' && c != '-'; }, '_');
  return name;
}

class ExtractCommand : public Command {
 public:
  Usage Declare() override {
    return {"extract",
            "Write out the code objects of a HIP program, library or offload bundle",
            {{"FILE", "PATH", "The file that holds them", StoreText(path_), Occurs::kOnce},
             {"--target", "T", "Only those that this GPU runs", StoreText(target_)},
             {"-o,--output", "FOLDER", "Default: the current folder", StoreText(folder_)}},
            "Example:\n  wavejit extract librocrand.so --target gfx90a -o code"};
  }

  absl::Status Execute() override {
    const Bundle bundle(path_, target_);
    if (bundle->count == 0) return BadInput(path_, ": it holds no offload bundle");
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error) return BadInput("cannot make ", folder_, ": ", error.message());
    const std::string stem = folder_ / std::filesystem::path(path_).filename();
    OutputFiles outputs;
    std::vector<OutputFiles::Content> contents;
    std::map<std::string, unsigned> counts;
    for (const wavejit_bundled_code* entry : bundle.entries()) {
      const std::string target = Harmless(entry->target);
      const std::string path = absl::StrCat(stem, ".", counts[target]++, ".", target, ".hsaco");
      WAVEJIT_RETURN_IF_ERROR(outputs.Plan(path));
      contents.push_back({path, "", {static_cast<const uint8_t*>(entry->bytes), entry->size}});
    }
    WAVEJIT_RETURN_IF_ERROR(OutputFiles::Write(contents));
    for (const OutputFiles::Content& content : contents) std::cout << content.path << '\n';
    return absl::OkStatus();
  }

 private:
  std::string path_;
  std::string target_;
  std::string folder_ = ".";
};

}  // namespace

std::unique_ptr<Command> NewExtractCommand() { return std::make_unique<ExtractCommand>(); }

}  // namespace wavejit::cli
