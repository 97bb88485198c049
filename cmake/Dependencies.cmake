include(CheckLinkerFlag)

# Adds a Debian package to `missing` unless the condition holds.
macro(wavejit_need package)
  if(NOT (${ARGN}))
    list(APPEND missing ${package})
  endif()
endmacro()

find_package(LLVM 22.1 QUIET CONFIG HINTS /usr/lib/llvm-22)
find_package(ZLIB QUIET)
find_package(absl QUIET)
find_package(spdlog QUIET)
find_package(CLI11 QUIET)
find_package(PkgConfig QUIET)
find_package(Threads REQUIRED)
if(PkgConfig_FOUND)
  pkg_check_modules(xxhash QUIET libxxhash)
  pkg_check_modules(libedit QUIET libedit)
  pkg_check_modules(libzstd QUIET libzstd)
endif()
find_path(WAVEJIT_DRM_INCLUDE amdgpu_drm.h PATH_SUFFIXES libdrm)
find_path(WAVEJIT_HSA_INCLUDE hsa/amd_hsa_signal.h)
check_linker_flag(C -fuse-ld=lld WAVEJIT_HAS_LLD)

set(missing "")
wavejit_need(llvm-22-dev LLVM_FOUND)
wavejit_need(lld-22 WAVEJIT_HAS_LLD)
wavejit_need(libabsl-dev absl_FOUND)
wavejit_need(libspdlog-dev spdlog_FOUND)
wavejit_need(libcli11-dev CLI11_FOUND)
wavejit_need(pkg-config PkgConfig_FOUND)
wavejit_need(libxxhash-dev xxhash_FOUND)
wavejit_need(libedit-dev libedit_FOUND)
# Only their headers.
wavejit_need(libdrm-dev WAVEJIT_DRM_INCLUDE)
wavejit_need(libhsa-runtime-dev WAVEJIT_HSA_INCLUDE)
# LLVM's static libraries link with these two.
wavejit_need(zlib1g-dev ZLIB_FOUND)
wavejit_need(libzstd-dev libzstd_FOUND)
if(WAVEJIT_BUILD_TESTS)
  find_package(Catch2 QUIET)
  wavejit_need(catch2 Catch2_FOUND)
endif()
if(missing)
  unset(WAVEJIT_HAS_LLD CACHE)  # A failed check would outlive the installation.
  wavejit_ask_for(${missing})
endif()

add_link_options(-fuse-ld=lld)

# Linux's kfd_ioctl.h includes <drm/drm.h>, which distributions ship only as libdrm's.
file(CONFIGURE OUTPUT headers/drm/drm.h CONTENT "#include <drm.h>\n")
add_library(wavejit_drm_headers INTERFACE)
target_include_directories(wavejit_drm_headers SYSTEM INTERFACE
  ${WAVEJIT_DRM_INCLUDE} ${CMAKE_CURRENT_BINARY_DIR}/headers)

# Headers only: each binary chooses between the shared and the static LLVM.
add_library(wavejit_llvm_headers INTERFACE)
target_include_directories(wavejit_llvm_headers SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
