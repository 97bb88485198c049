#include "runtime/exec/runner.h"

#include <xmmintrin.h>

#include <numeric>
#include <utility>

#include <spdlog/spdlog.h>

#include "absl/strings/str_format.h"
#include "jit/front/facts.h"

#include "lib/loader/kernel.h"

#include "llvm/ADT/STLExtras.h"

namespace wavejit {
namespace {

// A guard that fails so often in one launch costs it time.
constexpr uint64_t kMissesToLog = 1000;

// Launches whose dynamic LDS differs a little share a region.
uint32_t SureLdsBytes(const Target& target, const Dispatch& dispatch) {
  const uint32_t bytes = target.LdsAllocation(dispatch.lds_bytes);
  const uint32_t grain = std::max(std::bit_floor(bytes) / 4, 1U);
  return std::max(target.LdsAllocation(dispatch.static_lds_bytes), bytes - bytes % grain);
}

}  // namespace

jit::KernelStart StartOf(const Target& target, const Dispatch& dispatch) {
  const EntryState& state = dispatch.state;
  jit::KernelStart start = {
      .block = dispatch.block,
      .dimensions = state.work_item_dimensions,
      .lds_bytes = SureLdsBytes(target, dispatch),
      .barriers = dispatch.barriers(),
      .first_wave_sgpr = state.first_wave_sgpr.value_or(jit::KernelStart::kNone),
      .constant_pointers = state.constant_pointers,
      .given_sgprs = state.given_sgprs,
      .fixed_sgprs = state.fixed_sgprs};
  for (size_t i = 0; i < 3; ++i) {
    if (dispatch.grid[i] % dispatch.block[i] != 0) start.is_whole = 0;
  }
  for (const EntryState::GroupId& id : state.group_ids) start.group_sgprs[id.dimension] = id.sgpr;
  for (const auto& [i, index] : llvm::enumerate(state.wave_indices))
    start.wave_indices.at(i) = {index.sgpr, index.shift};
  for (uint64_t left = state.fixed_sgprs; left != 0; left &= left - 1) {
    start.fixed_values[std::countr_zero(left)] = state.sgprs[std::countr_zero(left)];
  }
  return start;
}

DefaultFloatMode::DefaultFloatMode() : saved_(_mm_getcsr()) { _mm_setcsr(_MM_MASK_MASK); }
DefaultFloatMode::~DefaultFloatMode() { _mm_setcsr(saved_); }

void Runner::Use(Translator& translator, const Target& target, const Dispatch& dispatch, Tier tier,
                 bool observed) {
  if (translator.id() != translator_id_ || tier != purpose_.tier) recent_.fill({});
  translator_ = &translator;
  translator_id_ = translator.id();
  purpose_ = {tier, observed, dispatch.entry, dispatch.state.mode, dispatch.kernel};
  if (tier != Tier::kPatterns && !observed) purpose_.start = StartOf(target, dispatch);
  failure_ = absl::OkStatus();
}

bool Runner::IsCancelled() {
  if (is_cancelled && is_cancelled()) failure_ = absl::CancelledError("the launch was cancelled");
  return !failure_.ok();
}

const jit::KernelVersion* Runner::FindKernel() {
  if (!purpose_.start) return nullptr;
  const absl::StatusOr<const jit::KernelVersion*> version = translator_->KernelFor(purpose_);
  failure_ = version.status();
  if (!version.ok()) recent_.fill({});  // The first wave then reports it.
  return version.value_or(nullptr);
}

const jit::Block* Runner::Find(uint64_t pc, uint32_t mode, Recent& recent) {
  if (IsCancelled()) return nullptr;
  const absl::StatusOr<const jit::Block*> block = translator_->BlockAt(pc, mode, purpose_);
  failure_ = block.status();
  if (block.ok()) recent = {pc, mode, *block};
  return block.value_or(nullptr);
}

Stop Runner::Resume(Wave& wave) {
  for (;;) {
    const Slot* slot = SlotOfEntry(wave);
    const Stop stop = RunSlots(wave, slot);
    if (stop != Stop::kUncompiled) return stop;
    if (IsCancelled() || !(failure_ = translator_->Complete(SlotOfEntry(wave))).ok())
      return Stop::kUnsupported;
  }
}

bool Runner::PassOnHeat(uint64_t pc, uint32_t mode) {
  failure_ = translator_->Heat(pc, mode, std::exchange(heat_, 0), purpose_);
  return failure_.ok();
}

void Runner::Report(MemoryPort& port) {
  if (std::exchange(port.total_misses, 0) >= kMissesToLog &&
      spdlog::should_log(spdlog::level::debug)) {
    for (const Misses& misses : port.misses) {
      if (misses.irregular + misses.outside < kMissesToLog) continue;
      spdlog::debug(
          "kernel {}: the guard of '{}' at offset {:#x} failed {} times because its lanes did not "
          "lie as assumed, and {} times because they were not all in the buffer that it used last, "
          "or in LDS",
          purpose_.kernel, translator_->Describe(misses.pc), misses.pc - purpose_.entry,
          misses.irregular, misses.outside);
    }
    port.misses.fill({});
  }

  if (port.approximations == decltype(port.approximations){}) return;
  translator_->NoteApproximations(port.approximations);
  port.approximations = {};
}

Stop Runner::Step(Wave& wave) {
  const absl::StatusOr<const jit::Block*> block =
      translator_->InstructionsAt(wave.pc, wave.mode, 1);
  failure_ = block.status();
  return block.ok() ? RunSlots(wave, (*block)->first()) : Stop::kUnsupported;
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
