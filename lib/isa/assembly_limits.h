// A few lines of assembly can ask MC for any amount of time, memory or stack. Past a limit, each of
// these throws McFailure.

#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

#include "llvm/MC/MCParser/MCAsmParserExtension.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/raw_ostream.h"

namespace wavejit {

// For the included files, and again for the text that macros and repeats make.
inline constexpr uint64_t kMaxTextBytes = 128 << 20;

// MC ends the process for some mistakes in its input, such as a .size that names no label. This
// unwinds out of it instead. LLVM's frames have no clean-ups, so their few locals leak.
struct McFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Refuses what MC's parser would not survive. It recurses for each operator of an expression.
void CheckLines(llvm::StringRef text);

// Makes a copy of the target bound the fills and alignments that its streamers take.
void UseBoundedStreamer(llvm::Target& target);

// Some sizes are known only when the file is written.
class BoundedOutput : public llvm::raw_pwrite_stream {
 public:
  explicit BoundedOutput(std::vector<uint8_t>& bytes) : raw_pwrite_stream(true), bytes_(bytes) {}

 private:
  void write_impl(const char* data, size_t size) override;
  void pwrite_impl(const char* data, size_t size, uint64_t offset) override;
  uint64_t current_pos() const override { return bytes_.size(); }

  std::vector<uint8_t>& bytes_;
};

// Sees each repeat before it is expanded, and each macro after. Then it hands the directive back
// to the parser, under another name.
class ExpansionGuard : public llvm::MCAsmParserExtension {
 public:
  explicit ExpansionGuard(llvm::MCAsmParser& parser);

 private:
  bool Repeat(llvm::StringRef directive, llvm::SMLoc place);
  bool EndMacro(llvm::StringRef directive, llvm::SMLoc place);
  void CheckRoomFor(uint64_t bytes);

  unsigned counted_buffers_ = 1;  // The first is the file itself.
  uint64_t bytes_ = 0;
};

}  // namespace wavejit
