#include "runtime/device/host_memory.h"

#include <sys/sysinfo.h>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <string>

namespace wavejit::device {
namespace {

// The least limit of a control group and those above it. A file says "max" for none.
uint64_t LimitOfGroups(const std::string& mount, std::filesystem::path group, const char* file) {
  uint64_t least = UINT64_MAX;
  for (;; group = group.parent_path()) {
    uint64_t limit = 0;
    if (std::ifstream(mount + (group / file).string()) >> limit) least = std::min(least, limit);
    if (!group.has_relative_path()) return least;
  }
}

uint64_t ContainerLimit() {
  std::ifstream groups("/proc/self/cgroup");
  uint64_t least = UINT64_MAX;
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (controllers.empty())
      least = std::min(least, LimitOfGroups("/sys/fs/cgroup", path, "memory.max"));
    if (controllers == "memory")
      least =
          std::min(least, LimitOfGroups("/sys/fs/cgroup/memory", path, "memory.limit_in_bytes"));
  }
  return least;
}

}  // namespace

uint64_t HostMemoryBytes() {
  struct sysinfo host = {};
  sysinfo(&host);
  return std::min((uint64_t{host.totalram} + host.totalswap) * host.mem_unit, ContainerLimit());
}

}  // namespace wavejit::device
