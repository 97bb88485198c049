#include "compiler/machine/assembly.h"

#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit::compiler {
namespace {

// A branch reaches 2^15 dwords, and an instruction has at most three.
constexpr size_t kLongestBranch = (1 << 15) / 3;

constexpr const char* kDescriptor = R"(.rodata
.p2align 6
.amdhsa_kernel $0
  .amdhsa_user_sgpr_dispatch_ptr 1
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_system_sgpr_workgroup_id_x 1
  .amdhsa_system_sgpr_workgroup_id_y 1
  .amdhsa_system_sgpr_workgroup_id_z 1
  .amdhsa_system_vgpr_workitem_id 2
  .amdhsa_wavefront_size32 1
  .amdhsa_workgroup_processor_mode 0
  .amdhsa_float_denorm_mode_32 3
  .amdhsa_float_denorm_mode_16_64 3
  .amdhsa_kernarg_size $1
  .amdhsa_group_segment_fixed_size $2
  .amdhsa_private_segment_fixed_size $3
  .amdhsa_enable_private_segment $4
  .amdhsa_next_free_sgpr $5
  .amdhsa_next_free_vgpr $6
.end_amdhsa_kernel
)";

class KernelWriter {
 public:
  KernelWriter(const CompiledKernel& kernel, size_t number) : kernel_(kernel), number_(number) {}

  std::string Write() const {
    std::string name = kernel_.source->getName().str();
    const auto is_plain = [](char c) { return llvm::isAlnum(c) || c == '_'; };
    if (name.empty() || name.find_first_of("\"\\\n") != std::string::npos) {
      throw Refusal("the name of kernel '", name, "' cannot be a symbol");
    }
    if (!llvm::all_of(name, is_plain) || llvm::isDigit(name[0])) name = '"' + name + '"';
    std::string text = absl::Substitute(
        "\n.text\n.globl $0\n.protected $0\n.p2align 8\n.type $0,@function\n$0:\n$1.Lend_$2:\n"
        ".size $0, .Lend_$2-$0\n\n",
        name, Code(), number_);
    const KernelLayout& layout = kernel_.layout;
    text += absl::Substitute(kDescriptor, name, ArgumentBytes(layout), layout.lds_bytes,
                             layout.scratch_bytes, layout.scratch_bytes != 0 ? 1 : 0, kernel_.sgprs,
                             kernel_.vgprs);
    if (!layout.tables.empty()) absl::StrAppend(&text, ".p2align 8\n.Ltables_", number_, ":\n");
    for (size_t at = 0; at < layout.tables.size(); at += 16) {
      absl::StrAppend(
          &text, "  .byte ",
          absl::StrJoin(llvm::ArrayRef(layout.tables).drop_front(at).take_front(16), ", "), "\n");
    }
    return text;
  }

 private:
  std::string Name(const Registers& registers) const {
    const RegisterInfo& first = kernel_.code.registers[registers[0]];
    const char* bank = first.bank == Bank::kScalar ? "s" : "v";
    if (registers.size() == 1) return absl::StrCat(bank, *first.number);
    return absl::StrCat(bank, "[", *first.number, ":", *first.number + registers.size() - 1, "]");
  }

  std::string Lines(const Block& block) const {
    std::string text;
    for (const MachineInstruction& instruction : block.instructions) {
      if (instruction.text.empty()) continue;
      auto operand = instruction.operands.begin();
      text += "  ";
      for (const char c : instruction.text) {
        text += c == '%'    ? Name((operand++)->registers)
                : c == '#'  ? absl::StrCat(number_)
                : c == '\n' ? "\n  "
                            : std::string{c};
      }
      text += '\n';
    }
    return text;
  }

  std::string Label(size_t block) const { return absl::StrCat(".L", number_, "_", block); }

  // Goes to the block if EXEC is zero, or is not. `lines` counts the instructions between.
  std::string Branch(bool if_zero, size_t block, size_t lines) const {
    if (lines < kLongestBranch)
      return absl::StrCat("  s_cbranch_exec", if_zero ? "z " : "nz ", Label(block), "\n");
    // VCC is never allocated.
    return absl::Substitute(
        "  s_cbranch_exec$0 2f\n  s_getpc_b64 vcc\n1:\n  s_add_u32 vcc_lo, vcc_lo, "
        "($1-1b)&0xffffffff\n"
        "  s_addc_u32 vcc_hi, vcc_hi, ($1-1b)>>32\n  s_setpc_b64 vcc\n2:\n",
        if_zero ? "nz" : "z", Label(block));
  }

  std::string Code() const {
    const std::deque<Block>& blocks = kernel_.code.blocks;
    std::vector<std::string> bodies;
    std::vector<size_t> lines_before = {0};
    for (const Block& block : blocks) {
      bodies.push_back(Lines(block));
      // Five more leave room for a long branch.
      lines_before.push_back(lines_before.back() + llvm::count(bodies.back(), '\n') + 5);
    }
    std::string text;
    std::vector<bool> is_target(blocks.size() + 1);
    const auto skip = [&](size_t from, size_t to) {
      text += Branch(true, to, lines_before[to] - lines_before[from]);
      is_target[to] = true;
    };
    for (auto [i, block] : llvm::enumerate(blocks)) {
      if (is_target[i]) text += Label(i) + ":\n";
      // A few instructions cost less than a branch, but a barrier or a trap needs a lane.
      const bool is_worth_skipping =
          block.instructions.size() > 2 ||
          llvm::any_of(block.instructions,
                       [](const MachineInstruction& each) { return each.has_effect; });
      if (block.may_have_no_lanes && is_worth_skipping) skip(i, i + 1);
      if (block.loop_end) {
        skip(i, *block.loop_end + 1);
        text += Label(i) + ":\n";
      }
      text += bodies[i];
      if (block.loop_start)
        text +=
            Branch(false, *block.loop_start, lines_before[i + 1] - lines_before[*block.loop_start]);
    }
    return text;
  }

  const CompiledKernel& kernel_;
  size_t number_;
};

}  // namespace

std::string WriteAssembly(std::span<const CompiledKernel> kernels, const Target& target) {
  const int version = target.name.ends_with("generic") ? 6 : 5;
  std::string text = absl::StrCat(".amdgcn_target \"amdgcn-amd-amdhsa--", target.name,
                                  "\"\n.amdhsa_code_object_version ", version, "\n");
  for (auto [i, kernel] : llvm::enumerate(kernels)) text += KernelWriter(kernel, i).Write();
  return absl::StrCat(text, "\n.amdgpu_metadata\n", WriteMetadata(kernels, target),
                      ".end_amdgpu_metadata\n");
}

}  // namespace wavejit::compiler
