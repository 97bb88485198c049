#include "jit/x86/matrix_operand.h"

#include <algorithm>
#include <bit>
#include <set>
#include <string>

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Module.h"

namespace wavejit::jit::x86 {
namespace {

llvm::FixedVectorType* PieceType(Builder& builder, unsigned bytes) {
  return llvm::FixedVectorType::get(bytes == 8 ? builder.ir.getDoubleTy() : builder.ir.getFloatTy(),
                                    builder.geometry.chunk_lanes * 4 / bytes);
}

void AppendLanes(Builder& builder, const Value& value, MatrixOperand::Places& places) {
  for (llvm::Value* chunk : builder.Chunks(value)) {
    const auto* known = llvm::cast<llvm::Constant>(chunk);
    for (unsigned i = 0; i < builder.geometry.chunk_lanes; ++i) {
      places.push_back(known->getAggregateElement(i)->getUniqueInteger().getZExtValue());
    }
  }
}

}  // namespace

Value::Parts ToPieces(Builder& builder, const Value& value) {
  llvm::IRBuilder<>& ir = builder.ir;
  const Value::Parts chunks = builder.Chunks(value);
  const unsigned lanes = builder.geometry.chunk_lanes;
  const unsigned count = builder.geometry.chunks();
  llvm::Type* type = PieceType(builder, value.type.bits / 8);
  const llvm::SmallVector<int, 16> zip = llvm::createInterleaveMask(lanes, 2);
  Value::Parts pieces;
  for (unsigned i = 0; i < count; ++i) {
    if (value.type.bits == 32) {
      pieces.push_back(ir.CreateBitCast(chunks[i], type));
      continue;
    }
    for (const unsigned first : {0U, lanes}) {
      const llvm::ArrayRef<int> mask = llvm::ArrayRef(zip).slice(first, lanes);
      pieces.push_back(
          ir.CreateBitCast(ir.CreateShuffleVector(chunks[i], chunks[count + i], mask), type));
    }
  }
  return pieces;
}

Value FromPieces(Builder& builder, Type type, llvm::ArrayRef<llvm::Value*> pieces) {
  llvm::IRBuilder<>& ir = builder.ir;
  Value::Parts dwords;
  for (llvm::Value* piece : pieces) dwords.push_back(ir.CreateBitCast(piece, builder.ChunkType()));
  if (type.bits == 32) return builder.Varying(type, std::move(dwords));
  Value::Parts halves;
  for (const unsigned half : {0, 1}) {
    const auto mask = llvm::createStrideMask(half, 2, builder.geometry.chunk_lanes);
    for (size_t i = 0; i < dwords.size(); i += 2) {
      halves.push_back(ir.CreateShuffleVector(dwords[i], dwords[i + 1], mask));
    }
  }
  return builder.Varying(type, std::move(halves));
}

MatrixOperand MatrixOperand::Map(Builder& builder, const Value& elements, const Value& starts,
                                 const Value& steps, unsigned reach) {
  const Geometry& geometry = builder.geometry;
  MatrixOperand operand(builder);
  operand.SetElements(elements, elements.type.element() == pcode::kU32);
  for (const Value& start : *starts.elements) AppendLanes(builder, start, operand.starts_);
  const std::set<uint32_t> lanes(operand.starts_.begin(), operand.starts_.end());
  operand.chunk_is_read_.resize(size_t{operand.count()} * geometry.chunks());
  for (const Value& step : *steps.elements) {
    operand.steps_.push_back(step.bits);
    for (const uint32_t lane : lanes) {
      for (size_t i = 0; i < reach; ++i) {
        operand.chunk_is_read_[(step.bits + lane) / geometry.chunk_lanes + i * geometry.chunks()] =
            true;
      }
    }
  }
  return operand;
}

MatrixOperand MatrixOperand::Over(const Value& elements) const {
  MatrixOperand other = *this;
  other.SetElements(elements, false);
  return other;
}

void MatrixOperand::SetElements(const Value& elements, bool holds_pairs) {
  type_ = elements.type;
  holds_pairs_ = holds_pairs;
  parts_.clear();
  for (const Value& element : *elements.elements) {
    parts_.push_back(holds_pairs ? builder_->Chunks(element) : ToPieces(*builder_, element));
  }
}

uint32_t MatrixOperand::ByteOffset(uint32_t place) const {
  if (!keeps_pairs_) return place * element_bytes();
  const unsigned wave = builder_->geometry.wave_size;
  const unsigned element = place / wave;
  return 4 * (element / 2 * 2 * wave + place % wave * 2 + element % 2);
}

void MatrixOperand::Store(llvm::Value* piece, uint32_t offset, const Value& factor) const {
  llvm::IRBuilder<>& ir = builder_->ir;
  if (!factor.Is(std::bit_cast<uint32_t>(1.0F))) {
    llvm::Value* real = ir.CreateBitCast(builder_->Scalar(factor), ir.getFloatTy());
    real = ir.CreateFPExt(real, piece->getType()->getScalarType());
    piece = ir.CreateFMul(piece, ir.CreateVectorSplat(PieceLanes(), real));
  }
  ir.CreateStore(piece, builder_->At(buffer_, offset));
}

void MatrixOperand::StagePairs(llvm::Value* chunk, uint32_t place, const Value& factor) const {
  llvm::IRBuilder<>& ir = builder_->ir;
  const unsigned lanes = PieceLanes();
  llvm::Value* halves =
      ir.CreateBitCast(chunk, llvm::FixedVectorType::get(ir.getInt16Ty(), 2 * lanes));
  if (!keeps_pairs_) {
    llvm::SmallVector<int, 16> unzip = llvm::createStrideMask(0, 2, lanes);
    unzip.append(llvm::createStrideMask(1, 2, lanes));
    // The freeze keeps this one shuffle from being split into two dearer ones.
    halves = ir.CreateFreeze(ir.CreateShuffleVector(halves, unzip));
  }
  for (const unsigned i : {0, 1}) {
    llvm::Value* some =
        ir.CreateShuffleVector(halves, llvm::createSequentialMask(i * lanes, lanes, 0));
    some = ir.CreateBitCast(some, llvm::FixedVectorType::get(ir.getHalfTy(), lanes));
    Store(ir.CreateFPExt(some, PieceType(*builder_, 4)),
          ByteOffset(place + i * (keeps_pairs_ ? lanes / 2 : builder_->geometry.wave_size)),
          factor);
  }
}

llvm::Value* MatrixOperand::FindInRegisters(const Repeater& repeater) const {
  if (holds_pairs_ || element_bytes() != 4) return nullptr;
  llvm::Value* first = nullptr;
  int64_t offset = 0;
  for (const Value::Parts& element : parts_) {
    for (llvm::Value* piece : element) {
      const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(piece);
      auto* load = cast == nullptr ? nullptr : llvm::dyn_cast<llvm::LoadInst>(cast->getOperand(0));
      if (load == nullptr || !repeater.CanRepeat(load)) return nullptr;
      if (first == nullptr) first = load->getPointerOperand();
      if (load->getPointerOperand()->getPointerOffsetFrom(first, load->getDataLayout()) != offset)
        return nullptr;
      offset += int64_t{4} * PieceLanes();
    }
  }
  return first;
}

void MatrixOperand::Stage(const char* name, const Value& factor, bool keeps_pairs,
                          Repeater& repeater) {
  const Geometry& geometry = builder_->geometry;
  keeps_pairs_ = keeps_pairs && holds_pairs_;
  Places offsets;
  for (const uint32_t step : steps_) offsets.push_back(ByteOffset(step));
  step_offsets_ = builder_->ConstantTable(offsets);
  buffer_ = factor.Is(std::bit_cast<uint32_t>(1.0F)) ? FindInRegisters(repeater) : nullptr;
  if (buffer_ != nullptr) return;

  // The spare rows are for `Load`, whose window can pass the last element.
  const unsigned bytes = (count() + 2) * geometry.wave_size * element_bytes();
  buffer_ = builder_->StackBytes((name + std::to_string(bytes)).c_str(), bytes);
  const auto is_read = [&](uint32_t place) { return chunk_is_read_[place / geometry.chunk_lanes]; };
  // Neighbouring elements come from the same registers, so few values are live in this order.
  for (uint32_t part = 0; part < parts_.front().size(); ++part) {
    uint32_t place = part * PieceLanes();
    for (const Value::Parts& element : parts_) {
      if (!holds_pairs_) {
        if (is_read(place)) Store(repeater.Repeat(element[part]), ByteOffset(place), factor);
      } else if (is_read(place) || is_read(place + geometry.wave_size)) {
        StagePairs(repeater.Repeat(element[part]), place, factor);
      }
      place += geometry.wave_size * (holds_pairs_ ? 2 : 1);
    }
  }
}

llvm::ArrayRef<uint32_t> MatrixOperand::Starts(size_t piece) const {
  return llvm::ArrayRef(starts_).slice(piece * PieceLanes(), PieceLanes());
}

llvm::Value* MatrixOperand::AtStep(llvm::Value* k) const {
  llvm::IRBuilder<>& ir = builder_->ir;
  llvm::Value* offset =
      ir.CreateLoad(ir.getInt32Ty(), ir.CreateGEP(ir.getInt32Ty(), step_offsets_, k));
  return ir.CreatePtrAdd(buffer_, ir.CreateZExt(offset, ir.getInt64Ty()));
}

llvm::Value* MatrixOperand::Later(llvm::Value* at_step, unsigned steps) const {
  return builder_->At(at_step, uint64_t{ByteOffset(steps_[steps])} - ByteOffset(steps_[0]));
}

llvm::Value* MatrixOperand::DistanceToPiece(llvm::Value* piece) const {
  llvm::IRBuilder<>& ir = builder_->ir;
  Places distances;
  for (size_t lane = 0; lane < starts_.size(); lane += PieceLanes())
    distances.push_back(ByteOffset(starts_[lane]) - ByteOffset(starts_[0]));
  llvm::Value* entry = ir.CreateGEP(ir.getInt32Ty(), builder_->ConstantTable(distances), piece);
  return ir.CreateSExt(ir.CreateLoad(ir.getInt32Ty(), entry), ir.getInt64Ty());
}

llvm::Value* MatrixOperand::Load(llvm::Value* at_step, size_t piece, bool is_volatile) const {
  llvm::IRBuilder<>& ir = builder_->ir;
  const uint32_t first = ByteOffset(std::ranges::min(Starts(piece)));
  llvm::Value* address = builder_->At(at_step, first);
  llvm::Type* real = PieceType(*builder_, element_bytes())->getElementType();
  llvm::SmallVector<int, 16> mask;
  for (const uint32_t start : Starts(piece)) {
    mask.push_back(static_cast<int>((ByteOffset(start) - first) / element_bytes()));
  }
  const unsigned span = std::ranges::max(mask) + 1;
  if (span == 1)
    return ir.CreateVectorSplat(PieceLanes(), ir.CreateLoad(real, address, is_volatile));
  llvm::Type* window =
      llvm::FixedVectorType::get(real, std::max(std::bit_ceil(span), PieceLanes()));
  return ir.CreateShuffleVector(ir.CreateAlignedLoad(window, address, llvm::Align(4), is_volatile),
                                mask);
}

llvm::Value* MatrixOperand::SharedElement(llvm::Value* at_step, size_t piece) const {
  if (!llvm::all_equal(Starts(piece))) return nullptr;
  return builder_->At(at_step, ByteOffset(Starts(piece).front()));
}

llvm::Value* MatrixOperand::LoadFirstDword(llvm::Value* at_step, size_t piece) const {
  return builder_->ir.CreateLoad(builder_->ir.getInt32Ty(),
                                 builder_->At(at_step, ByteOffset(Starts(piece).front())));
}

}  // namespace wavejit::jit::x86
