#include "lib/isa/assembly_limits.h"

#include "absl/strings/str_cat.h"
#include "lib/isa/dual_sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmBackend.h"
#include "llvm/MC/MCAssembler.h"
#include "llvm/MC/MCCodeEmitter.h"
#include "llvm/MC/MCELFStreamer.h"
#include "llvm/MC/MCExpr.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCObjectWriter.h"
#include "llvm/MC/MCParser/MCAsmParser.h"
#include "llvm/MC/MCSection.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SourceMgr.h"

namespace wavejit {
namespace {

constexpr unsigned kMaxOperators = 1000;
constexpr uint64_t kMaxOutputBytes = 256 << 20;
constexpr uint64_t kMaxAlignment = 1 << 24;
// About what MC keeps for each fill, and for each expansion.
constexpr uint64_t kRecordBytes = 256;
constexpr llvm::StringLiteral kOwnRepeat = ".wavejit_rept";
constexpr llvm::StringLiteral kOwnEndMacro = ".wavejit_endmacro";

void CheckSize(uint64_t bytes, const char* what = "the output", uint64_t limit = kMaxOutputBytes) {
  if (bytes > limit)
    throw McFailure(absl::StrCat(what, " is above the limit of ", limit >> 20, " MiB"));
}

class BoundedStreamer : public llvm::MCELFStreamer {
 public:
  using MCELFStreamer::MCELFStreamer;

  void emitInstruction(const llvm::MCInst& instruction,
                       const llvm::MCSubtargetInfo& subtarget) override {
    const uint32_t flipped = BitsToRestore(instruction.getLoc().getPointer());
    llvm::SmallString<16> bytes;
    llvm::SmallVector<llvm::MCFixup> fixups;
    if (flipped != 0)
      getAssembler().getEmitter().encodeInstruction(instruction, bytes, fixups, subtarget);
    if (bytes.size() < 8) return MCELFStreamer::emitInstruction(instruction, subtarget);
    if (!fixups.empty())
      throw McFailure("a dual instruction whose halves share a source cannot name a symbol");
    llvm::support::endian::write32le(&bytes[4],
                                     llvm::support::endian::read32le(&bytes[4]) ^ flipped);
    emitBytes(bytes);
  }

  void emitBytes(llvm::StringRef data) override {
    Spend(std::max<size_t>(data.size(), 16));  // One directive can ask for any number of these.
    MCELFStreamer::emitBytes(data);
  }

  void emitFill(const llvm::MCExpr& bytes, uint64_t value, llvm::SMLoc place) override {
    Spend(kRecordBytes);
    SpendOnFill(bytes);
    MCELFStreamer::emitFill(bytes, value, place);
  }

  void emitFill(const llvm::MCExpr& count, int64_t size, int64_t value,
                llvm::SMLoc place) override {
    // MC would write the values one at a time.
    int64_t known = 0;
    if (count.evaluateAsAbsolute(known, getAssemblerPtr()) && known > 0)
      CheckSize(llvm::SaturatingMultiply<uint64_t>(known, std::max<int64_t>(size, 1)));
    MCELFStreamer::emitFill(count, size, value, place);
  }

  void emitValueToOffset(const llvm::MCExpr* offset, unsigned char fill,
                         llvm::SMLoc place) override {
    int64_t known = 0;
    if (offset->evaluateAsAbsolute(known) && known > 0) CheckSize(known);
    MCELFStreamer::emitValueToOffset(offset, fill, place);
  }

  void emitValueToAlignment(llvm::Align alignment, int64_t fill, uint8_t fill_bytes,
                            unsigned most) override {
    if (alignment.value() > kMaxAlignment)
      throw McFailure(
          absl::StrCat("an alignment is above the limit of ", kMaxAlignment >> 20, " MiB"));
    MCELFStreamer::emitValueToAlignment(alignment, fill, fill_bytes, most);
  }

  // MC looks for ever for a number of whole s_nops that fills a part of a dword.
  void emitCodeAlignment(llvm::Align alignment, const llvm::MCSubtargetInfo* subtarget,
                         unsigned most) override {
    emitValueToAlignment(std::min(alignment, llvm::Align(4)), 0, 1, 0);
    if (alignment > 4) MCELFStreamer::emitCodeAlignment(alignment, subtarget, most);
  }

 private:
  void Spend(uint64_t bytes) { CheckSize(spent_ = llvm::SaturatingAdd(spent_, bytes)); }

  void SpendOnFill(const llvm::MCExpr& bytes) {
    int64_t known = 0;
    const llvm::MCSection* section = getCurrentSectionOnly();
    if (section != nullptr && !section->isBssSection() && bytes.evaluateAsAbsolute(known))
      Spend(std::max<int64_t>(known, 0));
  }

  uint64_t spent_ = 0;
};

}  // namespace

void CheckLines(llvm::StringRef text) {
  unsigned number = 0;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    ++number;
    // MC looks for the end of that operand for ever.
    if (line.ltrim().starts_with("s_delay_alu") &&
        line.split(';').first.split("//").first.contains('"'))
      throw McFailure(absl::StrCat("the s_delay_alu on line ", number, " has a quote"));
    if (line.size() <= kMaxOperators) continue;
    unsigned operators = 0;
    unsigned depth = 0;
    bool in_string = false;
    for (size_t i = 0; i < line.size(); ++i) {
      if (line[i] == '"') in_string = !in_string;
      if (line[i] == '\\') ++i;
      if (in_string || i == line.size()) continue;
      if (line[i] == ';' || line.substr(i).starts_with("//")) break;
      depth += line[i] == '(' ? 1 : line[i] == ')' && depth != 0 ? -1 : 0;
      if (line[i] == ',' && depth == 0) operators = 0;
      if (llvm::StringRef("([+-~!*/%&|^<>=").contains(line[i]) && ++operators > kMaxOperators) {
        throw McFailure(absl::StrCat("an expression on line ", number, " is above the limit of ",
                                     kMaxOperators, " operators and parentheses"));
      }
    }
  }
}

void UseBoundedStreamer(llvm::Target& target) {
  llvm::TargetRegistry::RegisterELFStreamer(
      target,
      [](const llvm::Triple& /*triple*/, llvm::MCContext& context,
         std::unique_ptr<llvm::MCAsmBackend>&& backend,
         std::unique_ptr<llvm::MCObjectWriter>&& writer,
         std::unique_ptr<llvm::MCCodeEmitter>&& emitter) -> llvm::MCStreamer* {
        return new BoundedStreamer(context, std::move(backend), std::move(writer),
                                   std::move(emitter));
      });
}

void BoundedOutput::write_impl(const char* data, size_t size) {
  CheckSize(bytes_.size() + size);
  bytes_.insert(bytes_.end(), data, data + size);
}

void BoundedOutput::pwrite_impl(const char* data, size_t size, uint64_t offset) {
  std::copy_n(data, size, &bytes_[offset]);
}

ExpansionGuard::ExpansionGuard(llvm::MCAsmParser& parser) {
  Initialize(parser);
  parser.addAliasForDirective(kOwnRepeat, ".rept");
  parser.addAliasForDirective(kOwnEndMacro, ".endmacro");
  for (const char* name : {".rept", ".rep", ".REPT", ".REP"})
    parser.addDirectiveHandler(name,
                               {this, HandleDirective<ExpansionGuard, &ExpansionGuard::Repeat>});
  parser.addDirectiveHandler(".endmacro",
                             {this, HandleDirective<ExpansionGuard, &ExpansionGuard::EndMacro>});
}

void ExpansionGuard::CheckRoomFor(uint64_t bytes) {
  const llvm::SourceMgr& sources = getSourceManager();
  while (counted_buffers_ < sources.getNumBuffers())
    bytes_ += kRecordBytes + sources.getMemoryBuffer(++counted_buffers_)->getBufferSize();
  CheckSize(llvm::SaturatingAdd(bytes_, bytes), "the text of the macros and repeats",
            kMaxTextBytes);
}

bool ExpansionGuard::Repeat(llvm::StringRef /*directive*/, llvm::SMLoc /*place*/) {
  const llvm::StringRef operand = getTok().getString();
  int64_t count = 0;
  if (getParser().parseAbsoluteExpression(count)) return true;
  // The first .endr may be an inner repeat's, which is then counted in its turn.
  const char* body = getTok().getLoc().getPointer();
  const char* end = strcasestr(body, ".endr");
  if (count > 0)
    CheckRoomFor(llvm::SaturatingMultiply<uint64_t>(count, end == nullptr ? 1 : end - body));
  getLexer().UnLex({llvm::AsmToken::Integer, operand, count});
  getLexer().UnLex({llvm::AsmToken::Identifier, kOwnRepeat});
  return false;
}

bool ExpansionGuard::EndMacro(llvm::StringRef /*directive*/, llvm::SMLoc /*place*/) {
  CheckRoomFor(0);
  getLexer().UnLex({llvm::AsmToken::Identifier, kOwnEndMacro});
  return false;
}

}  // namespace wavejit
