// The fields are those of "Code Object V5 Metadata" in LLVM's AMDGPUUsage.
#include "compiler/machine/assembly.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"

namespace wavejit::compiler {
namespace {

using llvm::msgpack::ArrayDocNode;
using llvm::msgpack::MapDocNode;

struct HiddenArgument {
  const char* kind;
  unsigned offset;
  unsigned size;
};

constexpr HiddenArgument kHiddenArguments[] = {
    {"hidden_block_count_x", 0, 4},    {"hidden_block_count_y", 4, 4},
    {"hidden_block_count_z", 8, 4},    {"hidden_group_size_x", 12, 2},
    {"hidden_group_size_y", 14, 2},    {"hidden_group_size_z", 16, 2},
    {"hidden_remainder_x", 18, 2},     {"hidden_remainder_y", 20, 2},
    {"hidden_remainder_z", 22, 2},     {"hidden_global_offset_x", 40, 8},
    {"hidden_global_offset_y", 48, 8}, {"hidden_global_offset_z", 56, 8},
    {"hidden_grid_dims", 64, 2}};

// Empty if clang did not say.
llvm::StringRef SourceText(const llvm::Argument& argument, const char* kind) {
  const llvm::MDNode* texts = argument.getParent()->getMetadata(kind);
  if (texts == nullptr || argument.getArgNo() >= texts->getNumOperands()) return "";
  const auto* text = llvm::dyn_cast_or_null<llvm::MDString>(texts->getOperand(argument.getArgNo()));
  return text != nullptr ? text->getString() : "";
}

MapDocNode AddArgument(ArrayDocNode& arguments, const char* kind, uint64_t offset, uint64_t size) {
  MapDocNode fields = arguments[arguments.size()].getMap(/*Convert=*/true);
  fields[".value_kind"] = kind;
  fields[".offset"] = offset;
  fields[".size"] = size;
  return fields;
}

void AddExplicit(ArrayDocNode& arguments, const KernelLayout::Argument& argument) {
  const llvm::Argument& declared = *argument.declaration;
  MapDocNode fields = AddArgument(arguments, "by_value", argument.offset, argument.size);
  const llvm::StringRef name = SourceText(declared, "kernel_arg_name");
  if (!name.empty() || declared.hasName())
    fields[".name"] = name.empty() ? declared.getName() : name;
  const llvm::StringRef type = SourceText(declared, "kernel_arg_type");
  if (!type.empty()) fields[".type_name"] = type;
  if (!declared.getType()->isPointerTy() || declared.hasByRefAttr()) return;

  const unsigned space = declared.getType()->getPointerAddressSpace();
  if (space == llvm::AMDGPUAS::LOCAL_ADDRESS) {
    fields[".value_kind"] = "dynamic_shared_pointer";
    fields[".address_space"] = "local";
    fields[".pointee_align"] = declared.getParamAlign().valueOrOne().value();
    return;
  }
  fields[".value_kind"] = "global_buffer";
  fields[".address_space"] = space == llvm::AMDGPUAS::CONSTANT_ADDRESS ? "constant" : "global";
  if (SourceText(declared, "kernel_arg_type_qual").contains("const")) fields[".is_const"] = true;
}

void AddKernel(MapDocNode fields, const CompiledKernel& kernel) {
  const llvm::Function& source = *kernel.source;
  const KernelLayout& layout = kernel.layout;
  fields[".name"] = source.getName();
  fields[".symbol"] = fields.getDocument()->getNode(source.getName().str() + ".kd", /*Copy=*/true);
  fields[".kernarg_segment_size"] = ArgumentBytes(layout);
  fields[".kernarg_segment_align"] = 16U;
  fields[".group_segment_fixed_size"] = layout.lds_bytes;
  fields[".private_segment_fixed_size"] = layout.scratch_bytes;
  fields[".wavefront_size"] = 32U;
  fields[".sgpr_count"] = kernel.sgprs;
  fields[".vgpr_count"] = kernel.vgprs;
  unsigned most_work_items = 1024;
  source.getFnAttribute("amdgpu-flat-work-group-size")
      .getValueAsString()
      .split(',')
      .second.getAsInteger(10, most_work_items);
  fields[".max_flat_workgroup_size"] = most_work_items;
  if (const llvm::MDNode* sizes = source.getMetadata("reqd_work_group_size")) {
    ArrayDocNode required = fields[".reqd_workgroup_size"].getArray(/*Convert=*/true);
    for (const llvm::MDOperand& size : sizes->operands()) {
      const auto* number = llvm::mdconst::dyn_extract_or_null<llvm::ConstantInt>(size);
      if (number != nullptr) required[required.size()] = number->getZExtValue();
    }
  }
  ArrayDocNode arguments = fields[".args"].getArray(/*Convert=*/true);
  for (const KernelLayout::Argument& argument : layout.arguments) AddExplicit(arguments, argument);
  if (!layout.has_hidden_arguments) return;
  for (const HiddenArgument& hidden : kHiddenArguments) {
    AddArgument(arguments, hidden.kind, layout.argument_bytes + hidden.offset, hidden.size);
  }
}

}  // namespace

std::string WriteMetadata(std::span<const CompiledKernel> kernels, const Target& target) {
  llvm::msgpack::Document document;
  MapDocNode root = document.getRoot().getMap(/*Convert=*/true);
  ArrayDocNode version = root["amdhsa.version"].getArray(/*Convert=*/true);
  version[0] = 1U;
  version[1] = 2U;
  root["amdhsa.target"] = document.getNode("amdgcn-amd-amdhsa--" + target.name, /*Copy=*/true);
  ArrayDocNode entries = root["amdhsa.kernels"].getArray(/*Convert=*/true);
  for (const CompiledKernel& kernel : kernels)
    AddKernel(entries[entries.size()].getMap(/*Convert=*/true), kernel);
  std::string text;
  llvm::raw_string_ostream stream(text);
  document.toYAML(stream);
  return text;
}

}  // namespace wavejit::compiler
