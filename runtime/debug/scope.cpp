#include "runtime/debug/scope.h"

#include <algorithm>

#include "lib/support/status_macros.h"
#include "llvm/DebugInfo/DWARF/DWARFUnit.h"
#include "llvm/DebugInfo/DWARF/LowLevel/DWARFExpression.h"
#include "llvm/Support/Regex.h"

namespace wavejit::debug {
namespace {

constexpr unsigned kVccOperand = 106;
constexpr unsigned kFirstTemporary = 108;
constexpr unsigned kTemporaries = 16;
constexpr unsigned kFirstDwarfSgpr = 32;

llvm::StringRef NameOf(llvm::DWARFDie die) { return die.getShortName(); }

bool IsVariable(llvm::DWARFDie die) {
  return die.getTag() == llvm::dwarf::DW_TAG_variable ||
         die.getTag() == llvm::dwarf::DW_TAG_formal_parameter;
}

llvm::DWARFDie OriginOf(llvm::DWARFDie die) {
  const llvm::DWARFDie origin =
      die.getAttributeValueAsReferencedDie(llvm::dwarf::DW_AT_abstract_origin);
  return origin ? origin : die;
}

size_t ParameterIndexOf(llvm::DWARFDie variable) {
  const llvm::DWARFDie origin = OriginOf(variable);
  size_t index = 0;
  for (const llvm::DWARFDie each : origin.getParent().children()) {
    if (each.getTag() != llvm::dwarf::DW_TAG_formal_parameter) continue;
    if (each == origin) return index;
    ++index;
  }
  return SIZE_MAX;
}

// Empty unless the attribute is one sound expression.
std::vector<llvm::DWARFExpression::Operation> StepsOf(llvm::DWARFDie die,
                                                      llvm::dwarf::Attribute attribute) {
  const std::optional<llvm::ArrayRef<uint8_t>> bytes = llvm::dwarf::toBlock(die.find(attribute));
  std::vector<llvm::DWARFExpression::Operation> steps;
  if (!bytes) return steps;
  for (const auto& step : llvm::DWARFExpression(llvm::DataExtractor(*bytes, true, 8), 8)) {
    if (step.isError()) return {};
    steps.push_back(step);
  }
  return steps;
}

}  // namespace

uint64_t ExecOf(const Wave& wave, unsigned wave_size) {
  return wave.sgprs[kExecRegister] |
         (wave_size == 64 ? uint64_t{wave.sgprs[kExecRegister + 1]} << 32 : 0);
}

uint64_t Scope::active_lanes() const {
  return wave_ == nullptr ? 1 : ExecOf(*wave_, subject_.dispatch.state.wave_size);
}

std::vector<llvm::DWARFDie> Scope::Variables() const {
  std::vector<llvm::DWARFDie> variables;
  if (!frame_.die) return variables;
  // An inlined copy leaves out what was optimised away.
  std::vector<llvm::DWARFDie> blocks = {OriginOf(frame_.die), frame_.die};
  for (size_t i = 1; i < blocks.size(); ++i) {
    for (const llvm::DWARFDie child : blocks[i].children()) {
      if (child.getTag() == llvm::dwarf::DW_TAG_lexical_block &&
          child.addressRangeContainsAddress(symbols_.AddressOf(frame_.pc)))
        blocks.push_back(child);
    }
  }
  for (const llvm::DWARFDie block : llvm::reverse(blocks)) {
    for (const llvm::DWARFDie child : block.children()) {
      const auto is_namesake = [&](llvm::DWARFDie each) { return NameOf(each) == NameOf(child); };
      if (IsVariable(child) && !NameOf(child).empty() && llvm::none_of(variables, is_namesake))
        variables.push_back(child);
    }
  }
  return variables;
}

std::vector<std::string> Scope::LocalNames() const {
  std::vector<std::string> names;
  for (const llvm::DWARFDie variable : Variables()) names.push_back(NameOf(variable).str());
  if (!names.empty() || !is_outermost_) return names;
  for (const Subject::Argument& argument : subject_.arguments)
    names.push_back(argument.name.empty() ? absl::StrCat("arg", names.size()) : argument.name);
  return names;
}

llvm::DWARFDie Scope::FindGlobal(const std::string& name) const {
  if (symbols_.dwarf() == nullptr) return {};
  for (const auto& unit : symbols_.dwarf()->compile_units()) {
    for (const llvm::DWARFDie child : unit->getUnitDIE(/*ExtractUnitDIEOnly=*/false).children()) {
      if (IsVariable(child) && NameOf(child) == name) return child;
    }
  }
  return {};
}

// LLVM says where a variable is only if that is memory: a slot in the frame, or an address.
std::optional<Value> Scope::FollowLocation(llvm::DWARFDie variable, const Type* type) const {
  const std::vector<llvm::DWARFExpression::Operation> steps =
      StepsOf(variable, llvm::dwarf::DW_AT_location);
  const bool names_space = steps.size() == 4 && steps[3].getCode() == llvm::dwarf::DW_OP_xderef;
  if (steps.size() != 1 && !names_space) return std::nullopt;
  const uint64_t operand = steps[0].getNumOperands() == 0 ? 0 : steps[0].getRawOperand(0);
  const bool is_global = !names_space || steps[1].getCode() <= llvm::dwarf::DW_OP_lit1;
  if (steps[0].getCode() == llvm::dwarf::DW_OP_addrx && is_global) {
    const auto address = variable.getDwarfUnit()->getAddrOffsetSectionItem(operand);
    if (!address) return std::nullopt;
    return Value{type, {{Place{Space::kGlobal, symbols_.PlaceOf(*address)}}}};
  }
  if (steps[0].getCode() != llvm::dwarf::DW_OP_fbreg || wave_ == nullptr ||
      symbols_.IsPrologue(frame_.pc))
    return std::nullopt;
  llvm::DWARFDie function = frame_.die;
  while (function && !function.isSubprogramDIE()) function = function.getParent();
  uint64_t base = 0;  // A kernel that has no frame pointer starts at 0.
  if (const auto base_steps = StepsOf(function, llvm::dwarf::DW_AT_frame_base);
      !base_steps.empty()) {
    if (base_steps[0].getCode() != llvm::dwarf::DW_OP_regx) return std::nullopt;
    const uint64_t index = base_steps[0].getRawOperand(0) - kFirstDwarfSgpr - kFirstStackRegister;
    if (index >= frame_.registers.size()) return std::nullopt;
    base = frame_.registers[index];
  }
  const unsigned lanes = subject_.dispatch.state.wave_size;
  // A stack that is reached through a buffer counts the bytes of all lanes.
  if (!subject_.program.target().features.architected_scratch) base /= lanes;
  Value value = {type};
  for (unsigned lane = 0; lane < lanes; ++lane)
    value.lanes.push_back({Place{Space::kScratch, base + operand, lane}});
  return value;
}

// LLVM gives no place for a variable in LDS. In code that is not optimised all others have one.
bool Scope::FillsLds(llvm::DWARFDie variable, const Type& type) const {
  const auto is_parameter_in_frame = [&](llvm::DWARFDie each) {
    const auto steps = StepsOf(each, llvm::dwarf::DW_AT_location);
    return each.getTag() == llvm::dwarf::DW_TAG_formal_parameter && !steps.empty() &&
           steps[0].getCode() == llvm::dwarf::DW_OP_fbreg;
  };
  return variable.getTag() == llvm::dwarf::DW_TAG_variable &&
         !variable.find(llvm::dwarf::DW_AT_location) && type.size != 0 &&
         type.size == subject_.dispatch.static_lds_bytes &&
         llvm::any_of(Variables(), is_parameter_in_frame);
}

absl::StatusOr<Value> Scope::Locate(llvm::DWARFDie variable) {
  const Type* type = types_.Of(variable);
  if (std::optional<Value> value = FollowLocation(variable, type)) return *std::move(value);
  if (const auto constant = variable.findRecursively(llvm::dwarf::DW_AT_const_value);
      constant && type->kind == Type::kNumber && !constant->getAsBlock())
    return Value{type, {{std::nullopt, BytesOf(constant->getRawUValue())}}};
  if (FillsLds(variable, *type)) return Value{type, {{Place{Space::kLds}}}};
  const size_t index = ParameterIndexOf(variable);
  if (is_outermost_ && index < subject_.arguments.size() &&
      subject_.arguments[index].bytes.size() == type->size)
    return Value{type, {{std::nullopt, subject_.arguments[index].bytes}}, false, "as launched"};
  if (wave_ == nullptr || symbols_.IsPrologue(frame_.pc))
    return Refusal("'", NameOf(variable).str(), "' has no value yet");
  return Refusal("the compiler gives no place for '", NameOf(variable).str(),
                 "'. Build with -O0 -g; for a variable in LDS, use lds:OFFSET");
}

std::optional<Value> Scope::FindIds(const std::string& name) {
  if (!llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name) ||
      wave_ == nullptr)
    return std::nullopt;
  const Dispatch& dispatch = subject_.dispatch;
  const Type* word = types_.Number("u32");
  Value value = {types_.Keep({.kind = Type::kStruct,
                              .size = 12,
                              .members = {{"x", 0, word}, {"y", 4, word}, {"z", 8, word}}})};
  for (unsigned lane = 0; lane < (name == "threadIdx" ? dispatch.state.wave_size : 1); ++lane) {
    std::array<uint32_t, 3> ids = group_->id;
    uint64_t item = uint64_t{wave_->sgprs[kWaveIndexRegister]} * dispatch.state.wave_size + lane;
    for (size_t axis = 0; axis < 3; ++axis) {
      const uint64_t size = std::min<uint64_t>(
          dispatch.block[axis],
          dispatch.grid[axis] - uint64_t{group_->id[axis]} * dispatch.block[axis]);
      if (name == "threadIdx") ids[axis] = item % size;
      if (name == "blockDim") ids[axis] = size;
      if (name == "gridDim") ids[axis] = dispatch.GroupsAlong(axis);
      item /= size;
    }
    value.lanes.push_back({std::nullopt, item == 0 || name != "threadIdx" ? BytesOf(ids) : ""});
  }
  return value;
}

std::optional<Value> Scope::FindArgument(const std::string& name) {
  for (size_t i = 0; i < subject_.arguments.size(); ++i) {
    const Subject::Argument& argument = subject_.arguments[i];
    if (argument.bytes.empty() || (argument.name != name && absl::StrCat("arg", i) != name))
      continue;
    const uint64_t size = argument.bytes.size();
    const ElementType* number = FindNumpyType(argument.element);
    if (number == nullptr)
      number = FindElementType(ElementType::Kind::kUnsigned, argument.is_buffer ? 4 : size);
    const Type* type = number == nullptr ? types_.Number("u8") : types_.Number(number);
    type = argument.is_buffer   ? types_.PointerTo(type)
           : type->size == size ? type
                                : types_.ArrayOf(type, size / type->size);
    return Value{type, {{std::nullopt, argument.bytes}}};
  }
  return std::nullopt;
}

absl::StatusOr<Value> Scope::ReadRegisters(char file, unsigned first, unsigned last) {
  const EntryState& state = subject_.dispatch.state;
  const unsigned limit = file == 'v'   ? state.vector_registers
                         : file == 'a' ? state.accumulation_registers
                                       : kSccRegister + 1;
  if (last < first || last >= limit)
    return Refusal("the kernel has ", limit, " registers of that kind");
  const unsigned count = last - first + 1;
  const Type* word = types_.Number("u32");
  Value value = {count == 1   ? word
                 : count == 2 ? types_.Number("u64")
                              : types_.ArrayOf(word, count)};
  value.lanes.resize(file == 's' ? 1 : state.wave_size);
  for (unsigned lane = 0; lane < value.lanes.size(); ++lane) {
    for (size_t number = first; number <= last; ++number) {
      value.lanes[lane].bytes += BytesOf(
          file == 's'
              ? wave_->sgprs[number]
              : wave_->vgprs()[(number + (file == 'a' ? kFirstAgpr : 0)) * state.wave_size + lane]);
    }
  }
  return value;
}

absl::StatusOr<Value> Scope::FindRegister(const std::string& name) {
  const unsigned mask = subject_.dispatch.state.wave_size / 64;
  const unsigned m0 = subject_.program.target().features.m0_is_s124 ? 124 : 125;
  const std::map<std::string, std::pair<unsigned, unsigned>> named = {
      {"exec", {kExecRegister, mask}},
      {"exec_lo", {kExecRegister, 0}},
      {"exec_hi", {kExecRegister + 1, 0}},
      {"vcc", {kVccOperand, mask}},
      {"vcc_lo", {kVccOperand, 0}},
      {"vcc_hi", {kVccOperand + 1, 0}},
      {"m0", {m0, 0}},
      {"scc", {kSccRegister, 0}}};
  llvm::SmallVector<llvm::StringRef> parts;
  const bool is_numbered =
      llvm::Regex(R"(^(v|a|s|ttmp)(([0-9]{1,4})|\[([0-9]{1,4}):([0-9]{1,4})\])$)")
          .match(name, &parts);
  if (!is_numbered && !named.contains(name) && name != "pc" && name != "mode")
    return Refusal("there is no variable, register or argument '", name, "' here");
  if (wave_ == nullptr) return Refusal("'", name, "' needs a wave that is running");
  if (name == "pc") return Value{types_.Number("u64"), {{std::nullopt, BytesOf(wave_->pc)}}};
  if (name == "mode") return Value{types_.Number("u32"), {{std::nullopt, BytesOf(wave_->mode)}}};
  if (!is_numbered)
    return ReadRegisters('s', named.at(name).first, named.at(name).first + named.at(name).second);
  const unsigned first = std::stoul(parts[parts[3].empty() ? 4 : 3].str());
  const unsigned last = parts[3].empty() ? std::stoul(parts[5].str()) : first;
  const bool is_temporary = parts[1] == "ttmp";
  if (last >= (is_temporary ? kTemporaries : parts[1] == "s" ? kVccOperand : UINT_MAX))
    return Refusal("there is no register ", name);
  return is_temporary ? ReadRegisters('s', kFirstTemporary + first, kFirstTemporary + last)
                      : ReadRegisters(name[0], first, last);
}

absl::StatusOr<Value> Scope::Find(const std::string& name) {
  if (name.starts_with('$')) return FindRegister(name.substr(1));
  for (const llvm::DWARFDie variable : Variables()) {
    if (NameOf(variable) == name) return Locate(variable);
  }
  if (std::optional<Value> ids = FindIds(name)) return *std::move(ids);
  if (const llvm::DWARFDie global = FindGlobal(name)) return Locate(global);
  if (std::optional<Value> argument = FindArgument(name)) return *std::move(argument);
  return FindRegister(name);
}

}  // namespace wavejit::debug
