#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "lib/isa/assembler.h"
#include "runtime/exec/executor.h"
#include "test/catch.h"

namespace wavejit {

// A snippet, a zeroed buffer and a dispatch of one wave. The code finds the buffer's
// address in s[0:1], its workgroup's ids in s2 to s4, its wave's index in s5 and its work-item's
// ids in v0.
struct TestMachine {
  static constexpr uint64_t kCode = 0x10000;
  static constexpr uint64_t kBuffer = 0x200000000;

  explicit TestMachine(const std::string& assembly, size_t dwords = 64, unsigned wave_size = 32,
                       const char* target_name = "gfx1100")
      : target(*ValueOf(FindTarget(target_name))),
        code(ValueOf(AssembleSnippet(assembly, target, wave_size))),
        buffer(dwords) {
    REQUIRE(memory.Map({kCode, code.size(), code.data(), false}, "code").ok());
    auto* bytes = reinterpret_cast<uint8_t*>(buffer.data());
    REQUIRE(memory.Map({kBuffer, 4 * dwords, bytes}, "the buffer").ok());
    dispatch.state.wave_size = wave_size;
    dispatch.state.sgprs[1] = kBuffer >> 32;
    dispatch.state.group_ids = {{0, 2}, {1, 3}, {2, 4}};
    dispatch.state.wave_indices = {{5}};
    SetGroups(1, wave_size);
  }

  void SetGroups(uint64_t groups, uint32_t block) {
    dispatch.grid = {groups * block, 1, 1};
    dispatch.block = {block, 1, 1};
  }

  // A fault fails the test. Gives the number of wave instructions.
  uint64_t Run(const LaunchOptions& options = {}) {
    const LaunchResult result = ValueOf(executor.Launch(program, dispatch, options));
    if (result.fault) FAIL(result.fault->Message());
    return result.wave_instructions;
  }

  // A clean end fails the test.
  Fault RunToFault(const LaunchOptions& options = {}) {
    const LaunchResult result = ValueOf(executor.Launch(program, dispatch, options));
    REQUIRE(result.fault.has_value());
    return result.fault.value_or(Fault());
  }

  const Target& target;
  std::vector<uint8_t> code;
  std::vector<uint32_t> buffer;
  AddressSpace memory;
  Program program{target, memory};
  Executor executor{memory};
  Dispatch dispatch{.kernel = "sample", .entry = kCode};
};

}  // namespace wavejit
