#include "test/loader/fixtures.h"

#include <cstdlib>
#include <fstream>
#include <map>

namespace wavejit {

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "wavejit test XXXXXX";
  REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Folder::~Folder() { std::filesystem::remove_all(path_); }

std::string Folder::Write(const std::string& name, std::string_view text) const {
  std::ofstream(Path(name), std::ios::binary) << text;
  return Path(name);
}

std::vector<uint8_t> Compile(std::string_view source, const std::vector<std::string>& options) {
  const Folder folder;
  return ValueOf(CompileOpenCl(folder.Write("k.cl", source), {.clang_options = options}));
}

const std::vector<uint8_t>& SampleElf(unsigned version, bool relocatable) {
  constexpr std::string_view kSource = R"(
    constant int table[4] = {11, 22, 33, 44};
    kernel void scale(global float* out, const global float* in, char bias, float factor, long n) {
      size_t i = get_global_id(0);
      if (i < n) out[i] = in[i] * factor + bias + table[i % 4];
    }
    __attribute__((reqd_work_group_size(8, 8, 1)))
    kernel void tile(global int* out, local int* extra) {
      local int own[64];
      size_t i = get_local_id(0) + 8 * get_local_id(1);
      own[i] = out[i];
      extra[i] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[i] = own[63 - i] + extra[63 - i];
    })";
  static std::map<std::pair<unsigned, bool>, std::vector<uint8_t>> files;
  std::vector<uint8_t>& file = files[{version, relocatable}];
  if (file.empty()) {
    std::vector<std::string> options = {"-mcode-object-version=" + std::to_string(version)};
    if (relocatable) options.emplace_back("-c");
    file = Compile(kSource, options);
  }
  return file;
}

std::string FullAssembly(const std::string& directives) {
  return R"(.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
    .text
    .globl k
    .p2align 8
    .type k,@function
    k: s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
    .amdhsa_next_free_vgpr 20
    .amdhsa_next_free_sgpr 8
    )" + directives +
         "\n.end_amdhsa_kernel\n";
}

}  // namespace wavejit
