# shellcheck shell=bash disable=SC2154
# Part of ./dev: builds with sanitizers, each in a folder of its own, and runs under them.

build_sanitized() {
  local folder=$1 flags=$2
  shift 2
  cmake -S "$root" -B "$folder" --preset "$preset" --log-level=WARNING \
    -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only -DNDEBUG $flags" >&2
  ninja -C "$folder" -j "$jobs" "$@" >&2
}

seed_corpora() {
  local corpus=$1 kind
  mkdir -p "$corpus"/{decoder,loader,pcode}
  find specs -name '*.pcode' -size -12k -exec cp {} "$corpus/pcode" \;
  local compile=("clang$llvm_suffix" -target amdgcn-amd-amdhsa -nogpulib -O1 -x cl -)
  for kind in gfx1100 gfx942; do
    local source='global int n = 1; kernel void k(global int* p, local int* q) { *p = n + *q; }'
    "${compile[@]}" -cl-std=CL2.0 -mcpu=$kind -g -o "$corpus/loader/$kind.so" <<<"$source"
    "${compile[@]}" -cl-std=CL2.0 -mcpu=$kind -c -o "$corpus/loader/$kind.o" <<<"$source"
  done
  for kind in "" -compress; do
    "clang-offload-bundler$llvm_suffix" -type=o $kind -output="$corpus/loader/bundle$kind" \
      -targets=host-x86_64-unknown-linux-gnu,hipv4-amdgcn-amd-amdhsa--gfx1100 \
      -input=/dev/null -input="$corpus/loader/gfx1100.so"
  done
}

fuzz() {
  local seconds=${1-60} name
  cd "$root" || exit
  configure
  build_sanitized build-fuzz "-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr \
-fno-sanitize-recover=all" {decoder,loader,pcode}_fuzzer
  seed_corpora build-fuzz/corpus
  # LLVM's library is not instrumented, so it would not undo what its headers poison.
  export ASAN_OPTIONS=allow_user_poisoning=0:detect_leaks=0
  for name in decoder pcode loader; do
    "build-fuzz/bin/${name}_fuzzer" -max_total_time="$seconds" -timeout=20 -verbosity=0 \
      -print_final_stats=1 -artifact_prefix="build-fuzz/$name-" "build-fuzz/corpus/$name"
  done
}

run_under_tsan() {
  cd "$root" || exit
  configure
  build_sanitized build-tsan "-O0 -fsanitize=thread" exec_test api_test
  # The fork tests start threads in the child.
  export TSAN_OPTIONS="die_after_fork=0 suppressions='$root/test/tsan_suppressions.txt'"
  ctest --test-dir build-tsan --parallel "$jobs" --output-on-failure --tests-regex '^(exec|api)$'
}
