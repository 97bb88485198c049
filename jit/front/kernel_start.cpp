#include "jit/front/kernel_start.h"

#include "lib/machine/group_frame.h"
#include "lib/machine/work_item_ids.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit::jit {
namespace {

constexpr unsigned kNumberedScalars = 108;

// The ids as a uniform value plus a constant for each lane, or null if waves differ more.
ir::Node* RegularIds(ir::Builder& builder, const KernelStart& start, ir::Node* wave_index) {
  const unsigned lanes = builder.function.wave_size;
  const WorkItemIds::Layout layout = {start.block, start.dimensions};
  if (start.is_whole == 0 && start.items() != start.block[0]) return nullptr;
  uint32_t first_bits = 0;
  bool is_linear = true;
  for (unsigned item = lanes; item < layout.items(); ++item) {
    const uint32_t first = layout.Packed(item - item % lanes);
    if (layout.Packed(item) != first + layout.Packed(item % lanes)) return nullptr;
    first_bits |= first;
    is_linear &= first == item / lanes * layout.Packed(lanes);
  }
  ir::Node* pattern = builder.Lanes(
      ir::kU32, [&](unsigned lane) { return lane < layout.items() ? layout.Packed(lane) : 0; });
  return builder.Add(pattern, is_linear ? builder.Multiply(wave_index, layout.Packed(lanes))
                                        : builder.Leaf(ir::Op::kFirstId, ir::kU32, first_bits));
}

ir::Node* FirstScalar(ir::Builder& builder, const KernelStart& start, unsigned number) {
  const auto starts_pointer = [&](unsigned first) {
    return first < 32 && (start.constant_pointers >> first & 1) != 0;
  };
  const auto pointer = [&](unsigned first) {
    return builder.Leaf(ir::Op::kLaunchPointer, ir::kU64, first);
  };
  if (llvm::is_contained(start.group_sgprs, number) || number == kGroupNumberRegister)
    return builder.Leaf(ir::Op::kGroupWord, ir::kU32, number);
  if (number == kBarriersRegister) return builder.U32(start.barriers);
  if (starts_pointer(number)) return builder.Low(pointer(number));
  if (starts_pointer(number - 1)) return builder.High(pointer(number - 1));
  if (number < KernelStart::kFixedScalars && (start.fixed_sgprs >> number & 1) != 0)
    return builder.U32(start.fixed_values[number]);
  const bool is_given = number < start.given_sgprs ||
                        (number >= kNumberedScalars && number < kExecRegister) ||
                        number == kDeclaredVectorsRegister || number == kAllocationRegister ||
                        number == kSurroundingsRegister;
  return is_given ? builder.Leaf(ir::Op::kLaunchWord, ir::kU32, number) : builder.U32(0);
}

}  // namespace

FirstValues MakeFirstValues(ir::Builder& builder, const KernelStart& start) {
  const unsigned lanes = builder.function.wave_size;
  const unsigned waves = (start.items() - 1) / lanes + 1;
  FirstValues values;
  auto& scalars = values.scalars;
  for (unsigned number = 0; number < kScalarRegisters; ++number)
    scalars[number] = FirstScalar(builder, start, number);

  ir::Node* index = scalars[kWaveIndexRegister] =
      waves == 1 ? builder.U32(0) : builder.Leaf(ir::Op::kWaveIndex, ir::kU32, waves - 1);
  for (const auto& [sgpr, shift] : start.wave_indices) {
    if (sgpr != KernelStart::kNone)
      scalars[sgpr] = builder.Add(scalars[sgpr], builder.ShiftLeft(index, shift));
  }
  if (const unsigned sgpr = start.first_wave_sgpr; sgpr != KernelStart::kNone) {
    ir::Node* marked = builder.Or(scalars[sgpr], 1U << 31);
    scalars[sgpr] = builder.Select(builder.Equal(index, 0U), marked, scalars[sgpr]);
  }
  const auto of_group = [&](unsigned word, uint32_t if_whole) {
    return start.is_whole != 0 ? builder.U32(if_whole)
                               : builder.Leaf(ir::Op::kGroupWord, ir::kU32, word);
  };
  scalars[kWavesInGroupRegister] = of_group(kWavesInGroupRegister, waves);

  ir::Node* exec = builder.AllLanes();
  if (!start.IsFull(lanes)) {
    ir::Node* items = of_group(GroupFrame::kItemsWord, start.items());
    ir::Node* here = builder.Binary(ir::Op::kMin,
                                    builder.Subtract(items, builder.Multiply(index, lanes)), lanes);
    exec = builder.ShiftRight(exec, builder.Subtract(builder.U32(lanes), here));
  }
  scalars[kExecRegister] = builder.Low(exec);
  if (lanes == 64) scalars[kExecRegister + 1] = builder.High(exec);

  values.ids = values.ids_of_items = RegularIds(builder, start, index);
  if (values.ids == nullptr) {
    values.ids = values.ids_of_items = builder.Append(ir::Op::kItemIds, ir::kU32, {});
  } else {
    ir::Node* is_item = builder.LaneBit(exec);
    values.ids = builder.Select(is_item, values.ids, builder.U32(0));
  }
  return values;
}

}  // namespace wavejit::jit
