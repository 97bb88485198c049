# The tools and libraries, for systems whose own packages lack LLVM 22. ./dev installs them, and
# puts pocl-cpu in an environment of its own, since it needs another LLVM. libclc comes from the
# system or from WAVEJIT_LIBCLC.
name: wavejit
channels:
  - conda-forge
dependencies:
  - catch2
  - ccache
  - clang=22
  - clang-tools=22
  - clangxx=22
  - cli11
  - cmake>=3.25
  - git
  - kernel-headers_linux-64>=5.14
  - libabseil
  - libdrm
  - libedit
  - lld=22
  - llvmdev=22
  - ninja
  - openblas
  - pkg-config
  - python=3.11
  - rocr-runtime
  - shellcheck
  - spdlog
  - time
  - xxhash
  - zlib
  - zstd
