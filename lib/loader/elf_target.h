#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "lib/loader/code_object.h"

namespace wavejit {

bool Runs(const Target& device, const Target& code);

// Refuses a target id, such as "gfx942:sramecc-", whose settings differ from the emulated GPU's.
absl::Status CheckSettings(const std::string& target_id);
// FindTarget for a GPU that is to run code.
absl::StatusOr<const Target*> FindTargetToRun(const std::string& target_id);

// Refuses code for the target `name` where `wanted` was asked for. It lists the supported targets.
absl::Status WrongTarget(const std::string& name, const std::string& wanted);

// Checks an ELF header, and sets the target, target id, version and type of `code` from it.
absl::Status ReadElfHeader(std::span<const uint8_t> elf, const Target* wanted, CodeObject& code);

}  // namespace wavejit
