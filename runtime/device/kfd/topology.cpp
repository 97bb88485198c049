#include "runtime/device/kfd/topology.h"

#include <unistd.h>

#include <fstream>
#include <initializer_list>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "runtime/device/host_memory.h"
#include "runtime/device/settings.h"

namespace wavejit::device {
namespace {

constexpr const char* kTopology = "/sys/devices/virtual/kfd/kfd/topology";
constexpr unsigned kVendorAmd = 0x1002;
constexpr unsigned kDoorbellsOf64Bits = 0x2000;
constexpr unsigned kSramEcc = 0x4000000;
constexpr unsigned kSvm = 0x8000000;
constexpr unsigned kPciLink = 2;
// Runtimes take a firmware this late to have none of the faults that they work around.
constexpr unsigned kFirmware = 500;

using Properties = std::initializer_list<std::pair<const char*, uint64_t>>;

// gfx90a is 90010.
uint64_t VersionOf(const std::string& target) {
  const unsigned digits = std::stoul(target.substr(target.size() - 2), nullptr, 16);
  return std::stoul(target.substr(3, target.size() - 5)) * 10000 + digits / 16 * 100 + digits % 16;
}

// Keeps the first error.
class Writer {
 public:
  Writer(const std::string& folder, const Model& model, unsigned gpus)
      : folder_(folder), model_(model), gpus_(gpus) {}

  absl::Status WriteAll() {
    Text("/sys/module/amdgpu/initstate", "live");
    for (const char* empty : {"/sys/module/amdgpu/holders", "/sys/devices/virtual/kfd/kfd/proc"})
      std::ignore = llvm::sys::fs::create_directories(folder_ + empty);
    std::ostringstream modules;
    modules << std::ifstream("/proc/modules").rdbuf();
    Text("/proc/modules", modules.str() + "amdgpu 16777216 0 - Live 0x0000000000000000");
    Text(absl::StrCat(kTopology, "/generation_id"), "1");
    Write(absl::StrCat(kTopology, "/system_properties"),
          {{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}});
    Link("/dev/kfd", "/dev/null");
    Link("/sys/class/kfd/kfd", "../../devices/virtual/kfd/kfd");
    WriteCpu();
    for (unsigned gpu = 0; gpu < gpus_; ++gpu) {
      WriteGpu(gpu);
      WriteRenderNode(gpu);
    }
    return status_;
  }

 private:
  void Text(const std::string& path, const absl::AlphaNum& text) {
    status_.Update(WriteFile(folder_ + path, absl::StrCat(text, "\n")));
  }

  void Write(const std::string& path, Properties properties) {
    std::string text;
    for (const auto& [name, value] : properties) absl::StrAppend(&text, name, " ", value, "\n");
    status_.Update(WriteFile(folder_ + path, text));
  }

  void Link(const std::string& path, const std::string& target) {
    const std::string link = folder_ + path;
    std::error_code error = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(link));
    if (!error) error = llvm::sys::fs::create_link(target, link);
    if (error) status_.Update(absl::InvalidArgumentError(link + ": " + error.message()));
  }

  static std::string Node(unsigned number) { return absl::StrCat(kTopology, "/nodes/", number); }

  void WriteLink(const std::string& list, unsigned index, unsigned from, unsigned to) {
    Write(absl::StrCat(Node(from), "/", list, "/", index, "/properties"),
          {{"type", kPciLink},
           {"node_from", from},
           {"node_to", to},
           {"weight", from == 0 || to == 0 ? 20 : 40},
           {"flags", 1}});
  }

  void WriteCpu() {
    Text(Node(0) + "/gpu_id", 0);
    Write(Node(0) + "/properties", {{"cpu_cores_count", sysconf(_SC_NPROCESSORS_ONLN)},
                                    {"simd_count", 0},
                                    {"mem_banks_count", 1},
                                    {"io_links_count", gpus_},
                                    {"p2p_links_count", 0}});
    Write(Node(0) + "/mem_banks/0/properties",
          {{"heap_type", 0}, {"size_in_bytes", HostMemoryBytes()}, {"width", 64}});
    for (unsigned gpu = 0; gpu < gpus_; ++gpu) WriteLink("io_links", gpu, 0, gpu + 1);
  }

  void WriteGpu(unsigned gpu) {
    const std::string node = Node(gpu + 1);
    const uint64_t first_simd = 0x80000000 + gpu * 0x1000;
    const unsigned ecc = model_.target->features.sramecc ? kSramEcc : 0;
    Text(node + "/gpu_id", GpuId(gpu));
    Text(node + "/name", model_.name);
    Write(node + "/properties", {{"cpu_cores_count", 0},
                                 {"simd_count", model_.compute_units * model_.simds_per_unit},
                                 {"mem_banks_count", 1},
                                 {"caches_count", 1},
                                 {"io_links_count", 1},
                                 {"p2p_links_count", gpus_ - 1},
                                 {"simd_id_base", first_simd},
                                 {"max_waves_per_simd", model_.waves_per_simd},
                                 {"lds_size_in_kb", model_.target->lds_bytes >> 10},
                                 {"wave_front_size", model_.target->wave_size},
                                 {"array_count", model_.arrays()},
                                 {"simd_arrays_per_engine", model_.arrays_per_engine},
                                 {"cu_per_simd_array", model_.units_per_array()},
                                 {"simd_per_cu", model_.simds_per_unit},
                                 {"max_slots_scratch_cu", 32},
                                 {"gfx_target_version", VersionOf(model_.target->name)},
                                 {"vendor_id", kVendorAmd},
                                 {"device_id", model_.device_id},
                                 {"location_id", (gpu + 1) << 8},
                                 {"domain", 0},
                                 {"hive_id", 0},
                                 {"drm_render_minor", kFirstRenderMinor + gpu},
                                 {"num_sdma_engines", 2},
                                 {"num_sdma_queues_per_engine", 8},
                                 {"num_cp_queues", 24},
                                 {"num_gws", kWaveSyncResources},
                                 {"max_engine_clk_fcompute", model_.clock_mhz},
                                 {"fw_version", kFirmware},
                                 {"sdma_fw_version", 24},
                                 {"capability", kDoorbellsOf64Bits | kSvm | ecc},
                                 {"unique_id", GpuId(gpu)},
                                 {"num_xcc", model_.dies}});
    Write(node + "/mem_banks/0/properties", {{"heap_type", 1},
                                             {"size_in_bytes", model_.memory_bytes()},
                                             {"width", model_.memory_bus_bits},
                                             {"mem_clk_max", model_.memory_mhz}});
    Write(node + "/caches/0/properties", {{"processor_id_low", first_simd},
                                          {"level", 2},
                                          {"size", model_.l2_kib},
                                          {"cache_line_size", 128},
                                          {"type", 9}});
    WriteLink("io_links", 0, gpu + 1, 0);
    for (unsigned i = 0; i + 1 < gpus_; ++i) {
      WriteLink("p2p_links", i, gpu + 1, i < gpu ? i + 1 : i + 2);
    }
  }

  void WriteRenderNode(unsigned gpu) {
    const std::string name = absl::StrCat("renderD", kFirstRenderMinor + gpu);
    const std::string device = "/sys/class/drm/" + name + "/device/";
    const std::string card = absl::StrCat("card", gpu);
    Link("/dev/dri/" + name, "/dev/null");
    Link("/sys/class/drm/" + card + "/device", "../" + name + "/device");
    for (const std::string& node : {card, name}) Link(device + "drm/" + node, "../../../" + node);
    Link(absl::StrFormat("/sys/dev/char/%d:%d", kDrmMajor, kFirstRenderMinor + gpu),
         "../../class/drm/" + name);
    Text(device + "vendor", absl::StrFormat("%#06x", kVendorAmd));
    Text(device + "device", absl::StrFormat("%#06x", model_.device_id));
    Text(device + "subsystem_vendor", absl::StrFormat("%#06x", kVendorAmd));
    Text(device + "subsystem_device", "0x0000");
    Text(device + "uevent",
         absl::StrFormat("DRIVER=amdgpu\nPCI_SLOT_NAME=0000:%02x:00.0", gpu + 1));
    Link(device + "subsystem", "../../../../bus/pci");
    Text(device + "revision", absl::StrFormat("%#04x", model_.revision));
    Text(device + "fw_version/mec_fw_version", absl::StrFormat("%#010x", kFirmware));
    for (const char* kind : {"vram", "vis_vram"})
      Text(absl::StrCat(device, "mem_info_", kind, "_total"), model_.memory_bytes());
    Text(device + "mem_info_gtt_total", HostMemoryBytes());
    // tinygrad would run sudo to change any other level.
    Text(device + "power_dpm_force_performance_level", "profile_standard");
    for (const auto& [block, id] : {std::pair{"gc", 11}, {"sdma", 42}, {"nbif", 108}}) {
      const std::array parts = {"major", "minor", "revision"};
      for (size_t i = 0; i < parts.size(); ++i) {
        Text(absl::StrCat(device, "ip_discovery/die/0/", id, "/0/", parts[i]),
             model_.blocks.at(block)[i]);
      }
    }
  }

  const std::string& folder_;
  const Model& model_;
  unsigned gpus_;
  absl::Status status_;
};

}  // namespace

absl::Status WriteTopology(const std::string& folder, const Model& model, unsigned gpus) {
  return Writer(folder, model, gpus).WriteAll();
}

}  // namespace wavejit::device
