#include "runtime/exec/runner.h"

#include <xmmintrin.h>

#include <numeric>
#include <utility>

#include "absl/strings/str_format.h"
#include "jit/facts.h"
#include "jit/host.h"
#include "lib/loader/kernel.h"
#include "lib/machine/work_item_ids.h"
#include "llvm/ADT/STLExtras.h"

namespace wavejit {
namespace {

// A kernel keeps its shortcut, and a small trial launch says little about the later ones.
constexpr double kFewestWavesForOddShape = 32;

jit::GroupShape ChooseShape(const Dispatch& dispatch, double waves) {
  const auto [x, y, z] = dispatch.block;
  const unsigned items = x * y * z;
  const unsigned lanes = dispatch.state.wave_size;
  const unsigned chunk = jit::TheHost().chunk_lanes;
  unsigned axis = x > 1 ? 0 : y > 1 ? 1 : 2;
  if (items == 1 || axis >= dispatch.state.work_item_dimensions) axis = 0;
  const unsigned width = dispatch.block[axis];
  // In a full wave, runs of one lane are no quicker than a gather.
  const bool is_full = items % lanes == 0 && width % 2 == 0;
  const jit::GroupShape regular = {
      .run = std::gcd(width, chunk), .lanes = std::min(items, lanes), .axis = axis};
  const jit::GroupShape usual = is_full ? regular : jit::GroupShape{chunk, lanes};
  if (waves < kFewestWavesForOddShape) return usual;
  const unsigned pieces = WorkItemIds::Layout{dispatch.block, 3, lanes, chunk}.CountPieces();
  const bool may_be_ragged = pieces <= WorkItemIds::kMaxPieces;
  // A regular shortcut serves more kinds of access, and needs no masks.
  const bool has_few_runs = std::min(items, chunk) / regular.run <= 2 * pieces;
  if ((is_full || items < lanes) && (has_few_runs || !may_be_ragged)) return regular;
  return may_be_ragged ? jit::GroupShape{pieces == 1 ? chunk : 1, lanes, pieces} : usual;
}

bool HasOnlyFullWaves(const Dispatch& dispatch) {
  const auto [x, y, z] = dispatch.block;
  return x * y * z % dispatch.state.wave_size == 0 && dispatch.grid[0] % x == 0 &&
         dispatch.grid[1] % y == 0 && dispatch.grid[2] % z == 0;
}

}  // namespace

DefaultFloatMode::DefaultFloatMode() : saved_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
DefaultFloatMode::~DefaultFloatMode() { _mm_setcsr(saved_); }

void Runner::Use(Translator& translator, const Dispatch& dispatch, Tier tier, bool observed,
                 double waves) {
  const bool full_waves = !observed && HasOnlyFullWaves(dispatch);
  if (translator.id() != translator_id_ || tier != purpose_.tier ||
      full_waves != purpose_.full_waves) {
    recent_.fill({});
  }
  translator_ = &translator;
  translator_id_ = translator.id();
  purpose_ = {tier,
              observed,
              full_waves,
              dispatch.entry,
              dispatch.state.mode,
              dispatch.kernel,
              waves,
              ChooseShape(dispatch, waves)};
  purpose_.shape.id_register =
      dispatch.state.IdRegister(waves < kFewestWavesForOddShape ? 0 : dispatch.RowAxis());
  purpose_.shape.has_one_item =
      std::ranges::all_of(dispatch.block, [](auto each) { return each == 1; });
  failure_ = absl::OkStatus();
}

const jit::Block* Runner::Find(uint64_t pc, uint32_t mode, Recent& recent) {
  if (is_cancelled && is_cancelled()) {
    failure_ = absl::CancelledError("the launch was cancelled");
    return nullptr;
  }
  const absl::StatusOr<const jit::Block*> block = translator_->BlockAt(pc, mode, purpose_);
  failure_ = block.status();
  if (block.ok()) recent = {pc, mode, *block};
  return block.value_or(nullptr);
}

const jit::LiveIn* Runner::LiveInAtEntry() {
  const jit::Block* block = BlockAt(purpose_.entry, purpose_.mode);
  return block == nullptr ? nullptr : block->live_in.load(std::memory_order_acquire);
}

bool Runner::PassOnHeat(uint64_t pc, uint32_t mode) {
  failure_ = translator_->Heat(pc, mode, std::exchange(heat_, 0), purpose_);
  return failure_.ok();
}

void Runner::Report(MemoryPort& port) {
  if (port.approximations == decltype(port.approximations){}) return;
  translator_->NoteApproximations(port.approximations);
  port.approximations = {};
}

Stop Runner::Step(Wave& wave) {
  const absl::StatusOr<const jit::Block*> block =
      translator_->InstructionsAt(wave.pc, wave.mode, 1);
  failure_ = block.status();
  return block.ok() ? jit::RunSlots(wave, (*block)->first()) : Stop::kUnsupported;
}

std::string Runner::WhyUnsupported(const Wave& wave, const Target& target,
                                   const EntryState& state) const {
  if (!failure_.ok()) return std::string(failure_.message());
  if (const auto facts = translator_->FactsAt(wave.pc, wave.mode); facts.ok()) {
    for (const unsigned number :
         llvm::concat<const uint16_t>((*facts)->vector_reads, (*facts)->vector_writes)) {
      if (state.Declared().HasVector(number)) continue;
      const std::string name = target.VectorName(number);
      const bool is_agpr = name[0] == 'a';
      return absl::StrFormat("it uses %s, but the kernel declares %d %s", name,
                             is_agpr ? state.accumulation_registers : state.vector_registers,
                             is_agpr ? "AGPRs" : "VGPRs");
    }
  }
  return "wavejit does not implement this instruction or its operands";
}

Fault Runner::FaultOf(const Wave& wave, Stop stop, const Target& target, const Dispatch& dispatch,
                      const GroupId& group) const {
  Fault fault = {.kernel = dispatch.kernel,
                 .pc = wave.pc,
                 .entry = dispatch.entry,
                 .instruction = translator_->Describe(wave.pc),
                 .workgroup = group,
                 .wave = wave.sgprs[kWaveIndexRegister]};
  switch (stop) {
    case Stop::kMemoryFault:
      fault.cause = wave.port->DescribeBadAccess(wave.scratch_bytes);
      fault.lane = wave.port->bad_access.lane;
      fault.address = wave.port->bad_access.address;
      break;
    case Stop::kBadPc:
      fault.cause = wave.pc % 4 == 0 ? "the PC is outside mapped memory" : "the PC is misaligned";
      fault.address = wave.pc;
      break;
    case Stop::kUndecodable:
      fault.kind = FaultKind::kUndecodable;
      fault.cause = "the target has no instruction with these bits";
      break;
    case Stop::kTrap:
      fault.kind = FaultKind::kTrap;
      fault.cause = "the kernel executed a trap";
      break;
    default:
      fault.kind = absl::IsCancelled(failure_) ? FaultKind::kCancelled : FaultKind::kUnsupported;
      fault.cause = WhyUnsupported(wave, target, dispatch.state);
  }
  return fault;
}

absl::Status CheckDispatch(const Target& target, const Dispatch& dispatch) {
  const auto refuse = [&](const std::string& cause) {
    return absl::InvalidArgumentError("kernel " + dispatch.kernel + ": " + cause);
  };
  const EntryState& state = dispatch.state;
  if (const absl::Status fits = target.CheckWaveSize(state.wave_size); !fits.ok()) {
    return refuse(std::string(fits.message()));
  }
  if (state.vector_registers > target.vector_registers) {
    return refuse(absl::StrFormat("%d vector registers are more than %s's %d",
                                  state.vector_registers, target.name, target.vector_registers));
  }
  if (dispatch.lds_bytes > target.lds_bytes) {
    return refuse(absl::StrFormat("%d bytes of LDS are more than %s's %d", dispatch.lds_bytes,
                                  target.name, target.lds_bytes));
  }
  if (dispatch.scratch_bytes > kMaxScratchBytes) {
    return refuse(absl::StrFormat("%d bytes of scratch for each lane are more than the limit of %d",
                                  dispatch.scratch_bytes, kMaxScratchBytes));
  }
  const auto [x, y, z] = dispatch.block;
  const double work_items = static_cast<double>(x) * y * z;
  if (work_items == 0 || work_items > kMaxWorkgroupSize) {
    return refuse(absl::StrFormat("a workgroup of %dx%dx%d must have 1 to %d work-items", x, y, z,
                                  kMaxWorkgroupSize));
  }
  double groups = 1;
  for (size_t i = 0; i < 3; ++i) {
    const double along = static_cast<double>(dispatch.grid[i]) / dispatch.block[i];
    if (along > UINT32_MAX) return refuse("the grid has 2^32 or more workgroups in a dimension");
    groups *= along + 1;
  }
  if (groups > 0x1p62) return refuse("the grid has too many workgroups to count");
  return absl::OkStatus();
}

}  // namespace wavejit
