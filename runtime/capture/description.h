#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "runtime/exec/kernel_launch.h"

namespace wavejit::capture {

// Memory is captured in whole pages.
inline constexpr uint64_t kPageBytes = 4096;
inline constexpr uint64_t kMaxSavedBytes = uint64_t{4} << 30;

struct Range {
  uint64_t end() const { return address + size; }

  uint64_t address = 0;
  uint64_t size = 0;
};

// All of a captured launch but the bytes of its memory. It holds what the hardware is given, and
// nothing that wavejit derives from that, so that old files stay good.
struct Description {
  struct Region {
    Range range;
    bool writable = false;
    std::string name;
  };
  struct Argument {
    std::string name;
    std::string type;
    bool is_buffer = false;
    uint64_t size = 0;
    uint64_t value = 0;  // Its first 8 bytes.
  };
  // It holds up to the next.
  struct Line {
    uint64_t pc = 0;
    std::string source;
  };

  // The kernel's code object, if it has DWARF.
  struct DebugFile {
    uint64_t base = 0;
    std::string base64;
  };

  // Checks that the parts agree.
  static absl::StatusOr<Description> FromJson(std::string_view text);
  std::string ToJson() const;

  std::string target;
  std::string kernel;
  bool is_named = false;       // Otherwise `kernel` is an address.
  bool allows_copies = false;  // As in check::Wording.

  KernelDescriptor descriptor;
  DispatchPacket packet;
  uint64_t packet_address = 0;
  uint64_t queue_address = 0;
  uint64_t dispatch_id = 0;
  std::vector<uint8_t> preloaded;  // The start of the arguments, if the descriptor preloads any.
  std::vector<uint32_t> user_sgprs;
  std::optional<std::array<uint32_t, 3>> cluster;
  std::optional<bool> is_cooperative;
  std::optional<std::array<uint32_t, 3>> first_group;
  uint64_t hostcall_buffer = 0;
  std::vector<Argument> arguments;  // Those that the metadata declares.
  std::vector<Line> lines;
  std::optional<DebugFile> debug_file;

  // These three are in order, and each range lies in one region.
  std::vector<Region> regions;  // The mappings that the launch reached, or that its fault names.
  std::vector<Range> saved;
  std::vector<Range> written;

  // What came of it.
  std::vector<uint64_t> digests;  // Of each written page.
  uint64_t wave_instructions = 0;
  std::string fault;              // Its kind, or empty.
  uint64_t max_instructions = 0;  // The limit that stopped it, if one did.
};

uint64_t DigestOf(std::span<const uint8_t> bytes);

}  // namespace wavejit::capture
