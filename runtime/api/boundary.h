// What every function of the C API does at the boundary.
#pragma once

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/machine/fault.h"
#include "lib/support/status_macros.h"
#include "runtime/api/fork.h"
#include "wavejit/wavejit.h"

#define WAVEJIT_REQUIRE(pointer)                                                           \
  do {                                                                                     \
    if ((pointer) == nullptr) return absl::InvalidArgumentError("'" #pointer "' is null"); \
  } while (false)

namespace wavejit {

// Both make the error this thread's last.
wavejit_status ReportError(const absl::Status& error);
wavejit_status ReportException(const std::exception& exception) noexcept;

// The error of a stopped kernel. Reporting it also sets wavejit_last_fault().
absl::Status FaultError(Fault fault, std::optional<size_t> argument);

// Silences the library's own spdlog, or sets its level from WAVEJIT_LOG. Only the first call acts.
void InitializeLogging();

// Runs the body of an API function, which returns an absl::Status.
template <typename Body>
wavejit_status Guard(Body body) noexcept {
  const ForkFence fence;
  try {
    InitializeLogging();
    const absl::Status status = body();
    return status.ok() ? WAVEJIT_OK : ReportError(status);
  } catch (const std::exception& exception) {
    return ReportException(exception);
  }
}

// Guard for a body that makes a handle. One with a shared pointer `self` owns itself through that,
// so that others can keep it after its caller has destroyed it.
template <typename Handle, typename Body>
wavejit_status GuardNew(Handle** result, Body body) noexcept {
  return Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(result);
    *result = nullptr;
    WAVEJIT_ASSIGN_OR_RETURN(auto handle, body());
    *result = handle.release();
    if constexpr (requires { (*result)->self; }) (*result)->self.reset(*result);
    return absl::OkStatus();
  });
}

template <typename Handle>
using New = absl::StatusOr<std::unique_ptr<Handle>>;

absl::Status CheckStructSize(size_t struct_size);
// Refuses fields of a newer header that are set, rather than ignore them.
absl::Status CheckUnknownFields(const void* sized, size_t struct_size, size_t known_size);

// Reads a struct that starts with `struct_size`, from a caller with an older or a newer header.
template <typename Sized>
absl::StatusOr<Sized> ReadSized(const Sized* given) {
  Sized known = {};
  if (given == nullptr) return known;
  WAVEJIT_RETURN_IF_ERROR(CheckStructSize(given->struct_size));
  WAVEJIT_RETURN_IF_ERROR(CheckUnknownFields(given, given->struct_size, sizeof known));
  std::memcpy(&known, given, std::min(given->struct_size, sizeof known));
  return known;
}

// Writes the fields that the caller has room for. Its size has passed CheckStructSize.
template <typename Sized>
void WriteSized(Sized value, Sized& given) {
  value.struct_size = given.struct_size;
  std::memcpy(&given, &value, std::min(given.struct_size, sizeof value));
}

}  // namespace wavejit
