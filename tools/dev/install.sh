# shellcheck shell=bash disable=SC2034,SC2154
# Part of ./dev: installs tools and libraries, and sets $preset, $base_python and $llvm_suffix.

debian_packages=(
  ca-certificates catch2 ccache clang-22 clang-format-22 clang-tidy-22 cmake g++ git libabsl-dev
  libamdhip64-dev libclc-22 libcli11-dev libdrm-dev libedit-dev libhsa-runtime-dev libopenblas-dev
  librocprim-dev libspdlog-dev libxxhash-dev libzstd-dev lld-22 llvm-22-dev ninja-build pkg-config pocl-opencl-icd python3-venv rocminfo
  clang-tools-22 libclang-rt-22-dev shellcheck time zlib1g-dev
)
rocm_packages=(hip-runtime-amd=6.3.3 rocm-device-libs=6.4.3)

fail() {
  echo "dev: $*" >&2
  exit 1
}

run_apt() {
  local sudo=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "as root, run 'apt-get install ${debian_packages[*]}', or set WAVEJIT_PACKAGES=conda"
    sudo=(sudo)
  fi
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >&2
}

# Sets $missing.
find_missing_debian_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ')
  missing=()
  for package in "${debian_packages[@]}"; do
    [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
  done
}

apt_has_llvm() {
  [[ $(LC_ALL=C apt-cache policy llvm-22-dev) == *"Candidate: "[0-9]* ]]
}

# Prints the conda command, or fails with the reason that one is needed.
find_conda() {
  local conda
  conda=$(type -P micromamba mamba conda | sed -n 1p) || true
  [[ -n $conda ]] || fail "$1: install micromamba or conda"
  echo "$conda"
}

use_conda() {
  local prefix=$root/.cache/conda pocl=$root/.cache/pocl
  if ! cmp -s "$root/environment.yml" "$prefix/environment.yml"; then
    local conda
    conda=$(find_conda "LLVM 22 must come from conda-forge here")
    echo "dev: installing environment.yml into $prefix" >&2
    rm -rf "$prefix" "$pocl"
    "$conda" create --yes --quiet --prefix "$pocl" --override-channels -c conda-forge pocl-cpu >&2
    "$conda" env create --yes --quiet --prefix "$prefix" --file "$root/environment.yml" >&2
    cp "$root/environment.yml" "$prefix/"
  fi
  export CONDA_PREFIX=$prefix PATH=$prefix/bin:$PATH OCL_ICD_VENDORS=$pocl/etc/OpenCL/vendors
  export WAVEJIT_CLANG=${WAVEJIT_CLANG:-$prefix/bin/clang}
  local folder
  for folder in /usr/{lib,lib64,share}/clc; do
    [[ ! -e $folder/amdgcn-amd-amdhsa.bc ]] || : "${WAVEJIT_LIBCLC:=$folder/amdgcn-amd-amdhsa.bc}"
  done
  export WAVEJIT_LIBCLC
  [[ -n ${WAVEJIT_LIBCLC-} ]] || echo "dev: OpenCL C, which the demo and the tests compile," \
    "needs libclc 22: install it, or set WAVEJIT_LIBCLC to its amdgcn-amd-amdhsa.bc" >&2
  preset=conda base_python=$prefix/bin/python llvm_suffix=
}

install_tools() {
  local source=${WAVEJIT_PACKAGES-}
  case $source in
    apt | conda) ;;
    "") if [[ -e $root/.cache/conda/environment.yml ]] || ! command -v apt-get >/dev/null; then
          source=conda
        fi ;;
    *) fail "WAVEJIT_PACKAGES is '$source', but must be apt or conda" ;;
  esac
  if [[ $source != conda ]]; then
    find_missing_debian_packages
    if ((${#missing[@]} > 0)); then
      # One unreachable source is no reason to stop; the install fails if it mattered.
      run_apt update || true
      if [[ $source == apt ]] || apt_has_llvm; then
        echo "dev: installing ${missing[*]}" >&2
        run_apt install --yes --no-install-recommends "${missing[@]}"
      else
        source=conda
      fi
    fi
  fi
  preset=release base_python=/usr/bin/python3 llvm_suffix=-22
  [[ $source != conda ]] || use_conda
}

# Installs packages, from the second argument on, into the folder that the first names.
install_from_conda() {
  local prefix=$1 conda
  shift
  [[ $(cat "$prefix/installed" 2>/dev/null) != "$*" ]] || return 0
  conda=$(find_conda "$1 comes from conda-forge")
  echo "dev: installing $* into $prefix" >&2
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2 ||
    fail "cannot install $*"
  echo "$*" >"$prefix/installed"
}

# The real HIP runtime, which tests and benchmarks run under `wavejit exec`.
install_rocm() {
  export ROCM_PATH=$root/.cache/rocm
  install_from_conda "$ROCM_PATH" "${rocm_packages[@]}"
}

# For the tests of Triton suites. It borrows Triton and pytest from .venv, so the Pythons match.
install_torch() {
  local version
  version=$("$python" -c 'import sysconfig; print(sysconfig.get_python_version())')
  install_from_conda "$root/.cache/torch" pytorch-cpu=2.13 "python=$version"
}

# They need different versions of hwloc, so each has a folder of its own.
install_opencl_peers() {
  install_from_conda "$root/.cache/opencl/pocl" pocl-cpu=7.1
  install_from_conda "$root/.cache/opencl/intel" intel-opencl-rt=2026.2
}

install_python_packages() {
  local venv=$root/.venv
  if [[ -x $python ]] && cmp -s "$root/requirements.txt" "$venv/requirements.txt"; then return; fi
  echo "dev: installing requirements.txt into $venv" >&2
  "$base_python" -m venv --clear "$venv"
  "$python" -m pip install --quiet --disable-pip-version-check --no-compile \
    --requirement "$root/requirements.txt" >&2
  cp "$root/requirements.txt" "$venv/"
}

# RADV and lavapipe, for the tests of Vulkan. They are unpacked, with the packages that the host
# lacks, since Debian 12's own Mesa is too old and its backport would replace the host's libdrm.
install_mesa() {
  local prefix=$root/.cache/mesa package
  install_from_conda "$root/.cache/glslang" glslang=16
  [[ ! -e $prefix/installed ]] || return 0
  echo "dev: unpacking Mesa into $prefix" >&2
  rm -rf "$prefix"
  mkdir -p "$prefix"/apt/{lists,archives}/partial
  local apt=(apt-get -qq -o "Dir::Cache=$prefix/apt" -o Debug::NoLocking=1 -o APT::Sandbox::User=root)
  if grep -qx VERSION_CODENAME=bookworm /etc/os-release; then
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [[ -n $mirror ]] || fail "apt has no Debian mirror: run apt-get update"
    printf 'deb %s %s main\n' "$mirror" bookworm "$mirror" bookworm-backports >"$prefix/apt/sources.list"
    apt+=(-o "Dir::Etc::SourceList=$prefix/apt/sources.list" -o Dir::Etc::SourceParts=-)
    apt+=(-o "Dir::State::Lists=$prefix/apt/lists")
    "${apt[@]}" update >&2
    apt+=(--target-release bookworm-backports)
  fi
  "${apt[@]}" install --yes --download-only --reinstall --no-install-recommends \
    mesa-vulkan-drivers libvulkan1 >&2 || fail "cannot download Mesa"
  for package in "$prefix"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$prefix"; done
  rm -rf "$prefix/apt"
  touch "$prefix/installed"
}
