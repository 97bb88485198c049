# shellcheck shell=bash disable=SC2154
# Part of ./dev: runs every linter that applies, and fails at the end if any of them did.

# Runs a command from the second argument on, unless the array named by the first is empty.
lint_with() {
  local -n chosen=$1
  shift
  ((${#chosen[@]} == 0)) || "$@" "${chosen[@]}" || failed+=("$1")
}

clang_tidy() { "$python" tools/dev/tidy.py "clang-tidy$llvm_suffix" "$@"; }
ruff() { "$python" -m ruff --quiet "$@"; }
mypy() { "$python" -m mypy --no-error-summary "$@"; }

lint() {
  local files=() file
  for file in "$@"; do
    [[ -e $file ]] || fail "$file does not exist"
    files+=("$(realpath --relative-to="$root" -- "$file")")
  done
  cd "$root" || exit
  # clang-tidy needs current compile commands, and generated and precompiled headers.
  build wavejit_precompiled
  local listing
  listing=$(git -c core.quotePath=false ls-files --cached --others --exclude-standard -- "${files[@]}")
  mapfile -t files <<<"$listing"

  local cpp=() units=() python_files=() python_source=() shell=() failed=()
  for file in "${files[@]}"; do
    [[ -f $file ]] || continue
    case $file in
      *.c | *.cpp) cpp+=("$file") units+=("$file") ;;
      *.hip) cpp+=("$file") ;;
      # A whole run sees each header through the files that include it.
      *.h | *.hpp) cpp+=("$file"); (($# == 0)) || units+=("$file") ;;
      test/*.py) python_files+=("$file") ;;
      *.py) python_files+=("$file") python_source+=("$file") ;;
      *.sh | dev | .ci/run) shell+=("$file") ;;
    esac
  done
  lint_with cpp "clang-format$llvm_suffix" --dry-run --Werror
  lint_with python_files ruff check
  lint_with python_files ruff format --diff
  lint_with python_source mypy
  lint_with shell shellcheck --external-sources
  lint_with units clang_tidy
  ((${#failed[@]} == 0)) || fail "lint failed: ${failed[*]}"
}
