#include "runtime/api/bare_code.h"

#include "absl/strings/str_cat.h"
#include "lib/loader/elf_target.h"
#include "lib/support/host_fault.h"
#include "runtime/api/boundary.h"
#include "runtime/device/model.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit {
namespace {

constexpr uint32_t kKeepF32Denormals = 0x30;
constexpr uint32_t kIeeeAndDx10Clamp = 0x300;
constexpr uint32_t kGeneralSgprs = 106;
constexpr size_t kHostPageBytes = 4096;

absl::Status PlaceGroupIds(const Target& target, const wavejit_bare_launch& launch,
                           EntryState& state) {
  if (target.features.group_ids_in_ttmp) {
    state.group_ids.assign(kTtmpIds.begin(), kTtmpIds.end());
    if (std::max(launch.groups[1], launch.groups[2]) <= 1U << 16) return absl::OkStatus();
    return absl::InvalidArgumentError(target.name + " takes at most 65536 workgroups in y and z");
  }
  uint32_t sgpr = launch.group_id_sgpr;
  for (uint8_t dimension = 0; dimension < 3; ++dimension) {
    if ((launch.group_id_mask >> dimension & 1) == 0) continue;
    if (sgpr >= kGeneralSgprs) {
      return absl::InvalidArgumentError(absl::StrCat("there is no s", sgpr, " for a workgroup id"));
    }
    state.sgprs[sgpr] = 0;
    state.group_ids.push_back({dimension, static_cast<uint8_t>(sgpr++)});
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<BareLaunch> BareLaunch::Read(const wavejit_bare_launch* given) {
  if (given == nullptr) return absl::InvalidArgumentError("'launch' is null");
  WAVEJIT_ASSIGN_OR_RETURN(const wavejit_bare_launch launch, ReadSized(given));
  WAVEJIT_REQUIRE(launch.target);
  WAVEJIT_REQUIRE(launch.code);
  if (launch.sgpr_count != 0) WAVEJIT_REQUIRE(launch.sgprs);
  WAVEJIT_ASSIGN_OR_RETURN(const Target* target, FindTargetToRun(launch.target));
  if (launch.code_size % 4 != 0 || launch.code_size > UINT32_MAX) {
    return absl::InvalidArgumentError(absl::StrCat(
        "the code has ", launch.code_size, " bytes; it must be whole dwords, and under 4 GiB"));
  }
  if (launch.sgpr_count > kGeneralSgprs) {
    return absl::InvalidArgumentError(
        absl::StrCat(launch.sgpr_count, " user SGPRs are more than ", kGeneralSgprs));
  }

  Dispatch dispatch = {.kernel = "<bare code>",
                       .chip = device::ChipOf(*target),
                       .block = std::to_array(launch.block),
                       .lds_bytes = launch.lds_bytes,
                       .scratch_bytes = launch.scratch_bytes};
  for (size_t i = 0; i < 3; ++i) dispatch.grid[i] = uint64_t{launch.groups[i]} * launch.block[i];
  EntryState& state = dispatch.state;
  state.wave_size = launch.wave_size == 0 ? target->wave_size : launch.wave_size;
  state.bare = true;
  if (target->features.named_barriers) state.named_barriers = kMaxNamedBarriers;
  state.vector_registers = target->vector_registers;
  state.mode = kDefaultMode & ~kKeepF32Denormals;
  if (!target->features.ieee_mode) state.mode &= ~kIeeeAndDx10Clamp;
  std::copy_n(launch.sgprs, launch.sgpr_count, state.sgprs.begin());
  WAVEJIT_RETURN_IF_ERROR(PlaceGroupIds(*target, launch, state));
  const std::span bytes(static_cast<const uint8_t*>(launch.code), launch.code_size);
  const auto touch_each_page = [&] {
    const volatile uint8_t* code = bytes.data();
    for (size_t at = 0; at < bytes.size(); at += kHostPageBytes) std::ignore = +code[at];
    if (!bytes.empty()) std::ignore = +code[bytes.size() - 1];
  };
  if (const std::optional<HostFault> fault = TryHostAccess(touch_each_page)) {
    return absl::InvalidArgumentError("the code is in " + std::string(fault->Describe()));
  }
  return BareLaunch{launch, target, bytes, std::move(dispatch)};
}

BareCode::BareCode(const BareLaunch& launch)
    : original_(launch.bytes.data()),
      copy_(launch.bytes.begin(), launch.bytes.end()),
      entry_(reinterpret_cast<uintptr_t>(original_)),
      program_(*launch.target, instructions_) {
  // No PC is misaligned, so such code runs where its copy is.
  if (entry_ % 4 != 0) entry_ = reinterpret_cast<uintptr_t>(copy_.data());
  // It is the only mapping, so it overlaps none.
  instructions_.Map({entry_, copy_.size(), copy_.data(), false}, "the code").IgnoreError();
}

bool BareCode::Matches(const BareLaunch& launch) const {
  return launch.target == &program_.target() && launch.bytes.data() == original_ &&
         std::ranges::equal(launch.bytes, copy_);
}

}  // namespace wavejit
