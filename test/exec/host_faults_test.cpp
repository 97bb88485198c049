// Memory that the address space has, and the host refuses.
#include <sys/mman.h>
#include <unistd.h>

#include "test/exec/machine.h"

namespace wavejit {
namespace {

constexpr size_t kHostPageBytes = 4096;
constexpr uint64_t kLent = 0x300000000;

// Two pages of a file, of which the second can be taken away.
class Pages {
 public:
  explicit Pages(AddressSpace& memory) {
    REQUIRE(ftruncate(file_, 2 * kHostPageBytes) == 0);
    start_ = static_cast<uint8_t*>(
        mmap(nullptr, 2 * kHostPageBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0));
    REQUIRE(memory.Map({kLent, 2 * kHostPageBytes, start_}, "the loan").ok());
  }
  Pages(const Pages&) = delete;
  ~Pages() {
    munmap(start_, kHostPageBytes);
    close(file_);
  }

  void Unmap() { REQUIRE(munmap(start_ + kHostPageBytes, kHostPageBytes) == 0); }
  void Protect() { REQUIRE(mprotect(start_ + kHostPageBytes, kHostPageBytes, PROT_NONE) == 0); }
  void Truncate() const { REQUIRE(ftruncate(file_, kHostPageBytes) == 0); }

 private:
  const int file_ = memfd_create("loan", 0);
  uint8_t* start_;
};

// Wave 1 of workgroup 21 is the first to reach the second page. `access` is between two others.
std::string Around(const std::string& access, const std::string& barrier) {
  return R"(
      s_mov_b32 s7, 3
      s_mul_i32 s8, s2, 3
      s_add_u32 s8, s8, s5
      s_lshl_b32 s6, s8, 6
      v_and_b32 v1, 15, v0
      v_lshlrev_b32 v1, 2, v1
      v_mul_u32_u24 v2, v0, v0
      v_and_b32 v2, 60, v2
      v_add_nc_u32 v4, s6, v2
      v_mov_b32 v5, s7
      global_store_b32 v1, v0, s[0:1]
      )" +
         barrier + "\n" + access + R"(
      s_waitcnt 0
      v_add_nc_u32 v3, s9, v3
      global_store_b32 v1, v3, s[0:1]
      s_endpgm)";
}

TEST_CASE("the host's fault is that of the instruction, wave and workgroup") {
  const std::string access =
      GENERATE("global_load_b32 v3, v1, s[6:7]", "global_load_b32 v3, v2, s[6:7]",
               "global_store_b32 v1, v0, s[6:7]", "global_store_b8 v2, v0, s[6:7]",
               "global_atomic_add_u32 v1, v0, s[6:7]", "flat_load_b32 v3, v[4:5]",
               "s_load_b32 s9, s[6:7], null");
  const std::string barrier = GENERATE("", "s_barrier");
  const Tier tier = GENERATE(Tier::kPatterns, Tier::kRegions);
  CAPTURE(access, barrier, tier);
  TestMachine machine(Around(access, barrier));
  Pages pages(machine.memory);
  machine.SetGroups(42, 96);
  machine.Run({.threads = 1, .tier = tier});
  pages.Protect();
  for (const unsigned threads : {1, 3}) {
    const Fault fault = machine.RunToFault({.threads = threads, .tier = tier});
    CHECK(fault.kind == FaultKind::kMemory);
    CHECK(fault.instruction == access);
    const uint64_t offset = fault.address.value_or(0) - kLent;
    CHECK(offset / 64 == 3 * fault.workgroup[0] + fault.wave);
    CHECK((offset / 64 == 64 || (threads > 1 && offset > kHostPageBytes)));
    CHECK(fault.cause == "access to memory that the host has protected, at offset " +
                             std::to_string(offset) + " of the loan (8192 bytes)");
  }
  machine.SetGroups(21, 96);
  machine.Run({.threads = 3, .tier = tier});
}

TEST_CASE("a fault says what the host has done") {
  TestMachine machine(Around("global_store_b32 v1, v0, s[6:7]", ""));
  Pages pages(machine.memory);
  machine.SetGroups(42, 96);
  machine.Run({.threads = 1});
  pages.Truncate();
  CHECK(machine.RunToFault({.threads = 1})
            .cause.starts_with("access to memory that the host's file"));
  pages.Unmap();
  CHECK(machine.RunToFault({.threads = 1})
            .cause.starts_with("access to memory that the host has not"));
}

TEST_CASE("arguments that the host refuses are a fault") {
  TestMachine machine(R"(
      s_load_b32 s8, s[6:7], 8
      s_waitcnt 0
      v_mov_b32 v1, s8
      global_store_b32 v1, v1, s[0:1]
      s_endpgm)");
  Pages pages(machine.memory);
  pages.Protect();
  machine.dispatch.state.sgprs[6] = kHostPageBytes;
  machine.dispatch.state.sgprs[7] = kLent >> 32;
  machine.dispatch.state.constant_pointers = 1 << 6;
  const Fault fault = machine.RunToFault({.tier = GENERATE(Tier::kPatterns, Tier::kRegions)});
  CHECK(fault.address == kLent + kHostPageBytes + 8);
}

TEST_CASE("code that the host refuses is a fault") {
  TestMachine machine("s_endpgm");
  Pages pages(machine.memory);
  machine.dispatch.entry = kLent + kHostPageBytes;
  const Tier tier = GENERATE(Tier::kPatterns, Tier::kRegions);
  SECTION("before it is translated") {
    pages.Protect();
    CHECK(machine.RunToFault({.tier = tier}).cause == "the PC is outside mapped memory");
  }
  SECTION("after that") {
    machine.RunToFault({.tier = tier});
    CHECK(machine.program.IsCurrent());
    pages.Protect();
    CHECK(!machine.program.IsCurrent());
  }
}

}  // namespace
}  // namespace wavejit
