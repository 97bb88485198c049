#include "runtime/debug/symbols.h"

#include <filesystem>
#include <ranges>

#include "lib/loader/source_lines.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/Demangle/Demangle.h"

namespace wavejit::debug {
namespace {

// clang puts an OpenCL kernel's body in a function, which a stub of the same name calls.
void DropStub(std::vector<Frame>& frames) {
  if (frames.size() < 2) return;
  const llvm::DWARFDie body = frames[frames.size() - 2].die;
  if (body && llvm::StringRef(body.getLinkageName()).starts_with("__clang_ocl_kern_imp_") &&
      frames[frames.size() - 2].function == frames.back().function) {
    frames.pop_back();
  }
}

void AddCopy(uint64_t start, uint64_t end, const Frame& frame, Symbols::Copies& copies) {
  for (uint64_t pc = start; pc < end; pc += 4) copies[pc] = frame.die ? frame.die.getOffset() : 0;
}

}  // namespace

size_t FirstOfUsers(const std::vector<Frame>& stack) {
  return (std::ranges::find_if(stack, &Frame::IsUsers) - stack.begin()) % stack.size();
}

Symbols::Symbols(const Subject& subject)
    : subject_(subject), folder_(subject.wording.folder(subject.dispatch.entry)) {
  if (subject.code != nullptr && subject.code->lines != nullptr)
    dwarf_ = Dwarf::Open(subject.code->lines->elf());
  if (dwarf() != nullptr) {
    for (const auto& unit : dwarf()->compile_units()) {
      if (const auto* table = dwarf()->getLineTableForUnit(unit.get())) ReadRows(*table);
    }
    return;
  }
  for (auto line = subject.lines.begin(); line != subject.lines.end();) {
    const auto& [start, source] = *line++;
    if (!source.empty()) rows_[start] = {line == subject.lines.end() ? start + 4 : line->first};
  }
}

void Symbols::ReadRows(const llvm::DWARFDebugLine::LineTable& table) {
  uint64_t function_start = 0;
  bool is_statement = false;
  for (size_t i = 0; i + 1 < table.Rows.size(); ++i) {
    const llvm::DWARFDebugLine::Row& row = table.Rows[i];
    const uint64_t start = PlaceOf(row.Address);
    const uint64_t end = PlaceOf(table.Rows[i + 1].Address);
    if (row.EndSequence || end - subject_.code_base > subject_.code->image_size) continue;
    if (const Symbol* symbol = FunctionAt(start))
      function_start = subject_.code_base + symbol->offset;
    for (auto each = rows_.lower_bound(function_start);
         row.PrologueEnd && each != rows_.end() && each->first < start; ++each)
      each->second.is_prologue = true;
    // A statement's later rows differ only in their columns.
    is_statement = row.IsStmt || (is_statement && table.Rows[i - 1].Line == row.Line);
    if (start < end) rows_[start] = {end, is_statement && row.Line != 0};
  }
}

const Symbols::Row* Symbols::RowAt(uint64_t pc) const {
  const auto after = rows_.upper_bound(pc);
  return after == rows_.begin() || std::prev(after)->second.end <= pc ? nullptr
                                                                      : &std::prev(after)->second;
}

bool Symbols::IsStatement(uint64_t pc) const {
  const Row* row = RowAt(pc);
  return row != nullptr && row->is_statement && !row->is_prologue;
}

bool Symbols::IsPrologue(uint64_t pc) const {
  const Row* row = RowAt(pc);
  return row != nullptr && row->is_prologue;
}

const Symbol* Symbols::FunctionAt(uint64_t pc) const {
  if (subject_.code == nullptr) return nullptr;
  const std::vector<Symbol>& symbols = subject_.code->symbols;
  const uint64_t offset = pc - subject_.code_base;
  for (auto each = std::ranges::upper_bound(symbols, offset, {}, &Symbol::offset);
       each != symbols.begin();) {
    if ((--each)->kind == SymbolKind::kFunction)
      return each->size == 0 || offset - each->offset < each->size ? &*each : nullptr;
  }
  return nullptr;
}

std::vector<Frame> Symbols::FindFrames(uint64_t pc) const {
  const Symbol* symbol = FunctionAt(pc);
  const std::string name =
      llvm::demangle(symbol != nullptr ? symbol->name : subject_.wording.kernel);
  std::vector<Frame> frames;
  if (dwarf() == nullptr) {
    for (const SourceLine& line : SourceLine::Parse(subject_.wording.source(pc)))
      frames.push_back({"an inlined function", line});
    if (!frames.empty()) frames.back().function = name;
  } else if (RowAt(pc) != nullptr) {
    const llvm::DIInliningInfo info = dwarf()->getInliningInfoForAddress(
        SectionedAddressOf(pc), {llvm::DILineInfoSpecifier::FileLineInfoKind::RelativeFilePath,
                                 llvm::DILineInfoSpecifier::FunctionNameKind::ShortName});
    llvm::SmallVector<llvm::DWARFDie> dies;
    if (llvm::DWARFCompileUnit* unit = dwarf()->getCompileUnitForCodeAddress(AddressOf(pc)))
      unit->getInlinedChainForAddress(AddressOf(pc), dies);
    for (uint32_t i = 0; i < info.getNumberOfFrames(); ++i) {
      const llvm::DILineInfo& frame = info.getFrame(i);
      frames.push_back({i < dies.size() ? frame.FunctionName : name,
                        {frame.FileName, frame.Line},
                        i < dies.size() ? dies[i] : llvm::DWARFDie()});
    }
  }
  if (frames.empty()) frames.push_back({name});
  for (Frame& frame : frames) frame.pc = pc;
  DropStub(frames);
  return frames;
}

const std::vector<Frame>& Symbols::FramesAt(uint64_t pc) {
  std::vector<Frame>& frames = frames_[pc];
  if (!frames.empty()) return frames;
  frames = FindFrames(pc);
  // What the compiler adds between statements has no line, so it is shown with the one before.
  if (frames[0].die && frames[0].line.line == 0) {
    const Frame before = FindFrames(std::prev(rows_.upper_bound(pc))->first - 4)[0];
    if (before.die == frames[0].die) frames[0].line = before.line;
  }
  return frames;
}

std::vector<Frame> Symbols::StackOf(const Wave& wave, uint64_t pc, std::span<const Call> calls) {
  std::vector<Frame> stack;
  const auto add = [&](uint64_t at, const StackRegisters& registers) {
    for (const Frame& frame : FramesAt(at)) stack.emplace_back(frame).registers = registers;
  };
  add(pc, StackRegistersOf(wave));
  for (const Call& call : std::views::reverse(calls)) add(call.pc, call.registers);
  DropStub(stack);
  return stack;
}

std::string Symbols::PathOf(const SourceLine& line) const {
  return (std::filesystem::path(folder_) / line.file).lexically_normal();
}

absl::StatusOr<Symbols::Copies> Symbols::FindLine(SourceLine& line) {
  if (rows_.empty()) return Refusal("the code has no line numbers; build it with -g");
  std::map<std::string, bool> is_meant;
  const auto is_in_file = [&](const SourceLine& each) {
    const auto [entry, is_new] = is_meant.try_emplace(each.file);
    std::error_code missing;
    if (is_new) {
      entry->second = SourceLine{PathOf(each)}.IsInFile(line.file) ||
                      std::filesystem::equivalent(PathOf(each), line.file, missing);
    }
    return entry->second;
  };
  Copies copies;
  unsigned nearest = UINT_MAX;
  for (const auto& [start, row] : rows_) {
    for (const Frame& frame : FramesAt(start)) {
      const unsigned number = frame.line.line;
      if (!is_in_file(frame.line) || number < line.line || number > nearest || !IsStatement(start))
        continue;
      if (std::exchange(nearest, number) != number) copies.clear();
      AddCopy(start, row.end, frame, copies);
    }
  }
  if (std::ranges::none_of(std::views::values(is_meant), std::identity()))
    return Refusal("no code comes from a file '", line.file, "'");
  if (copies.empty())
    return Refusal("there is no code at line ", line.line, " of ", line.file, ", or after it");
  line.line = nearest;
  return copies;
}

Symbols::Copies Symbols::FindFunction(const std::string& name) {
  // Only each copy's first statement, so that its loops do not halt again.
  std::map<uint64_t, uint64_t> firsts;
  Copies copies;
  for (const auto& [start, row] : rows_) {
    for (const Frame& frame : FramesAt(start)) {
      const bool is_named = frame.function == name || frame.function.starts_with(name + "<");
      if (frame.die && is_named && IsStatement(start) &&
          firsts.emplace(frame.die.getOffset(), start).second)
        AddCopy(start, row.end, frame, copies);
    }
  }
  return copies;
}

}  // namespace wavejit::debug
