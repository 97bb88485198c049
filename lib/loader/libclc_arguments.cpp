#include "lib/loader/libclc_arguments.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "lib/isa/disassembler.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit {
namespace {

// In 32-bit words. The standard layout holds launch sizes up to kLaunchWords, and pointers after.
constexpr unsigned kLibclcWords = 4;
constexpr unsigned kLaunchWords = 17;
// Where a function that is not a kernel gets its pointers (AMDGPUUsage, "Non-Kernel Functions").
constexpr unsigned kCalleePacketSgpr = 4;
constexpr unsigned kCalleeHiddenSgpr = 8;
constexpr unsigned kFirstVgpr = 256;
constexpr unsigned kNoRegister = ~0U;

struct Usage {
  std::bitset<kLaunchWords> packet;
  std::bitset<kLaunchWords> hidden;
  std::vector<uint64_t> code_addresses;  // Those of its callees are among them.
};

enum class Base : uint8_t { kPacket, kHidden, kCode, kZero };

// What a register holds: the low half of a pointer, or a word loaded through one.
struct Origin {
  Base base;
  int64_t offset;
  bool loaded = false;
};

struct Operand {
  unsigned first = 0;
  unsigned count = 0;  // Of registers; 0 for any other operand.
  std::optional<int64_t> number;
};

Operand ParseOperand(llvm::StringRef text) {
  Operand operand;
  text.consume_front("offset:");
  if (int64_t number = 0; !text.getAsInteger(0, number)) return {.number = number};
  if (uint64_t bits = 0; !text.getAsInteger(0, bits)) return {.number = static_cast<int64_t>(bits)};
  const bool vector = text.consume_front("v");
  if (!vector && !text.consume_front("s")) return {};
  text.consume_front("[");
  if (text.consumeInteger(10, operand.first)) return {};
  unsigned last = operand.first;
  if (text.consume_front(":")) text.consumeInteger(10, last);
  operand.count = last - operand.first + 1;
  if (vector) operand.first += kFirstVgpr;
  return operand;
}

// Follows pointers through a function in address order, as compilers print it: through copies,
// spills to lanes, added constants and loads. It decides no instruction's result.
class UsageScan {
 public:
  UsageScan(unsigned packet_sgpr, unsigned hidden_sgpr, int64_t hidden_offset)
      : origins_{{packet_sgpr, {Base::kPacket, 0}}, {hidden_sgpr, {Base::kHidden, hidden_offset}}} {
  }

  Usage Run(const Disassembler& disassembler, std::span<const uint8_t> code, uint64_t address) {
    for (size_t done = 0; done < code.size();) {
      const std::optional<Disassembly> instruction = disassembler.Decode(code.subspan(done), 0);
      done += instruction ? instruction->size : 4;
      if (!instruction) continue;
      for (const llvm::StringRef half : llvm::split(instruction->text, " :: ")) {
        Visit(half, static_cast<int64_t>(address + done));
      }
    }
    return usage_;
  }

 private:
  void Visit(llvm::StringRef text, int64_t next_pc) {
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(text, words, " ,");
    if (words.size() < 2) return;
    const llvm::StringRef name = words[0];
    llvm::SmallVector<Operand> operands(llvm::map_range(llvm::drop_begin(words), ParseOperand));
    const bool spill = name.contains("lane_b32") && operands.size() == 3 && operands[2].number;
    if (spill) {
      // Each lane counts as a register of its own.
      Operand& lane = operands[name.contains("write") ? 0 : 1];
      lane.first = (lane.first * 64) + static_cast<unsigned>(*operands.pop_back_val().number);
    }
    const bool writes = !name.contains("store") && !name.contains("_cmpx") &&
                        !name.starts_with("s_cmp") && !name.starts_with("s_bitcmp");
    const Operand result = writes ? operands[0] : Operand();
    std::optional<Origin> pointer =
        ReadSources(llvm::ArrayRef(operands).drop_front(writes ? 1 : 0));
    const bool gets_pc = name.contains("getpc") || name.contains("get_pc");
    if (gets_pc) pointer = {Base::kCode, next_pc};

    for (unsigned i = 0; i < result.count; ++i) origins_.erase(result.first + i);
    // At -O0, a constant that is added to a pointer may first be put in registers.
    if (name == "s_mov_b64" && operands[1].number)
      origins_[result.first] = {Base::kZero, *operands[1].number};
    if (!pointer || result.count == 0) return;
    if (name.contains("load")) {
      for (unsigned i = 0; i < result.count; ++i) {
        origins_[result.first + i] = {pointer->base, pointer->offset + (int64_t{4} * i), true};
      }
    } else if (spill || name.contains("mov") || name.contains("add") || gets_pc) {
      origins_[result.first] = *pointer;
      if (pointer->base == Base::kCode) usage_.code_addresses.push_back(pointer->offset);
    }
  }

  // Notes the loaded words among the sources. Gives their pointer, plus their constants.
  std::optional<Origin> ReadSources(llvm::ArrayRef<Operand> sources) {
    std::optional<Origin> pointer;
    int64_t constant = 0;
    for (const Operand& source : sources) {
      constant += static_cast<int32_t>(source.number.value_or(0));
      for (unsigned i = 0; i < source.count; ++i) {
        const auto origin = origins_.find(source.first + i);
        if (origin == origins_.end()) continue;
        if (origin->second.loaded) {
          Use(origin->second);
        } else if (origin->second.base == Base::kZero) {
          constant += origin->second.offset;
        } else if (i == 0) {
          pointer = origin->second;
        }
      }
    }
    if (pointer) pointer->offset += constant;
    return pointer;
  }

  void Use(const Origin& word) {
    if (word.base == Base::kCode || word.offset < 0 || word.offset / 4 >= kLaunchWords) return;
    (word.base == Base::kHidden ? usage_.hidden : usage_.packet).set(word.offset / 4);
  }

  std::map<unsigned, Origin> origins_;
  Usage usage_;
};

bool UsesGroupId(const Usage& usage, const KernelDescriptor& descriptor, unsigned dimension) {
  return usage.packet[1 + (dimension / 2)] && descriptor.enables_group_id(dimension);
}

// clang's own builtins read the workgroup size from words 3 and 4, also beside libclc's functions.
bool StaysInLibclcWords(const Usage& usage) { return (usage.hidden >> (kLibclcWords + 1)).none(); }

// libclc's get_global_id takes the workgroup size from the packet, and the offset from hidden word
// 1 + dimension.
bool ReadsGlobalOffset(const Usage& usage, const KernelDescriptor& descriptor) {
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    if (usage.hidden[1 + dimension] && UsesGroupId(usage, descriptor, dimension)) {
      return StaysInLibclcWords(usage);
    }
  }
  return false;
}

// get_work_dim and get_global_offset alone look like reads of the workgroup counts.
bool ReadsGroupCounts(const Usage& usage) {
  return (usage.hidden[0] || usage.hidden[1] || usage.hidden[2]) && StaysInLibclcWords(usage);
}

class Survey {
 public:
  Survey(const CodeObject& code, unsigned wave_size)
      : code_(code), disassembler_(*code.target, wave_size) {}

  // Of a kernel and all that it calls.
  Usage OfKernel(const Kernel& kernel) {
    const auto sgpr = [&](UserSgpr value) {
      return kernel.descriptor.FindUserSgpr(value).value_or(kNoRegister);
    };
    Usage usage = Scan(kernel.entry_offset(),
                       {sgpr(UserSgpr::kDispatchPointer), sgpr(UserSgpr::kKernargPointer),
                        -int64_t{kernel.hidden_arguments.front().offset}});
    std::vector<uint64_t>& pending = usage.code_addresses;
    for (std::set<uint64_t> seen = {kernel.entry_offset()}; !pending.empty();) {
      const uint64_t address = pending.back();
      pending.pop_back();
      if (!seen.insert(address).second) continue;
      const auto [callee, fresh] = callees_.try_emplace(address);
      if (fresh) callee->second = Scan(address, {kCalleePacketSgpr, kCalleeHiddenSgpr, 0});
      usage.packet |= callee->second.packet;
      usage.hidden |= callee->second.hidden;
      llvm::append_range(pending, callee->second.code_addresses);
    }
    return usage;
  }

 private:
  Usage Scan(uint64_t address, UsageScan scan) const {
    for (const Symbol& symbol :
         std::ranges::equal_range(code_.symbols, address, {}, &Symbol::offset)) {
      if (symbol.kind != SymbolKind::kFunction) continue;
      return scan.Run(disassembler_, code_.Bytes(address, symbol.size), address);
    }
    return {};
  }

  const CodeObject& code_;
  Disassembler disassembler_;
  std::map<uint64_t, Usage> callees_;
};

void UseLibclcLayout(unsigned words, std::vector<KernelArgument>& hidden) {
  const uint32_t start = hidden.front().offset;
  std::erase_if(hidden, [&](const auto& old) { return old.offset < start + (4 * words); });
  const KernelArgument dimensions{.kind = ArgumentKind::kHidden,
                                  .value_kind = "libclc_work_dim",
                                  .offset = start,
                                  .size = 4,
                                  .hidden_value = HiddenValue::kDimensions};
  const KernelArgument offsets{.kind = ArgumentKind::kHidden,
                               .value_kind = "libclc_global_offsets",
                               .offset = start + 4,
                               .size = 4 * (words - 1)};
  hidden.insert(hidden.begin(), {dimensions, offsets});
}

// HIP's metadata says "OpenCL C" too once the device libraries are linked, but only OpenCL's names
// the types of arguments. A kernel with none is known by the function that holds its body.
std::vector<Kernel*> OpenClKernels(CodeObject& code) {
  std::set<llvm::StringRef> bodies;
  for (const Symbol& symbol : code.symbols) {
    llvm::StringRef name = symbol.name;
    if (name.consume_front("__clang_ocl_kern_imp_")) bodies.insert(name);
  }
  std::vector<Kernel*> kernels;
  for (Kernel& kernel : code.kernels) {
    const bool is_opencl = kernel.arguments.empty() ? bodies.contains(kernel.name)
                                                    : !kernel.arguments[0].type_name.empty();
    if (is_opencl && !kernel.hidden_arguments.empty()) kernels.push_back(&kernel);
  }
  return kernels;
}

}  // namespace

void SettleHiddenArguments(CodeObject& code, HiddenLayout layout) {
  if (layout == HiddenLayout::kStandard) return;
  const bool is_stated = layout == HiddenLayout::kLibclc;
  const auto is_mark = [](const Symbol& symbol) { return symbol.name == kStandardLayoutMark; };
  // Code object v4 has the global offsets there, which are 0 in either layout.
  if (!is_stated && (code.version < 5 || llvm::any_of(code.symbols, is_mark))) return;
  std::map<unsigned, Survey> surveys;  // By wave size.
  std::vector<std::pair<Kernel*, Usage>> usages;
  bool shows_libclc = false;
  for (Kernel* kernel : OpenClKernels(code)) {
    const unsigned wave_size = std::max(kernel->descriptor.wave_size(), code.target->wave_size);
    Survey& survey = surveys.try_emplace(wave_size, code, wave_size).first->second;
    usages.emplace_back(kernel, survey.OfKernel(*kernel));
    shows_libclc |= ReadsGlobalOffset(usages.back().second, kernel->descriptor);
  }
  for (const auto& [kernel, usage] : usages) {
    const bool is_suspect =
        ReadsGlobalOffset(usage, kernel->descriptor) ||
        (layout == HiddenLayout::kUnstated && shows_libclc && ReadsGroupCounts(usage));
    if (!is_stated && !is_suspect) continue;
    if (layout == HiddenLayout::kUnstated) {
      kernel->obstacle =
          "its hidden arguments are ambiguous: it reads them as libclc 22 does, but its metadata "
          "declares the standard layout. Give --hidden-arguments standard|libclc "
          "(hidden_arguments in the APIs), or compile it with -include wavejit/opencl_compat.h";
    } else {
      const bool has_z = UsesGroupId(usage, kernel->descriptor, 2);
      UseLibclcLayout(has_z ? kLibclcWords : kLibclcWords - 1, kernel->hidden_arguments);
    }
  }
}

}  // namespace wavejit
