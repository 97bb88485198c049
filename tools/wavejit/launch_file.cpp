#include "tools/wavejit/launch_file.h"

#include <span>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "llvm/Demangle/Demangle.h"
#include "tools/wavejit/argument.h"

namespace wavejit::cli {
namespace {

constexpr size_t kMaxListedRanges = 32;

// An argument's number, or an address.
absl::StatusOr<uint64_t> FindAddress(const wavejit_replay_info& launch, const std::string& where) {
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t number, ParseNumber(where));
  if (absl::StartsWithIgnoreCase(where, "0x")) return number;
  if (number >= launch.argument_count || launch.arguments[number]->size != sizeof(uint64_t)) {
    return BadInput("the file knows no pointer as argument ", number,
                    "; 'wavejit info' lists the arguments and addresses");
  }
  return launch.arguments[number]->value;
}

std::string DescribeRanges(std::span<const wavejit_replay_range* const> ranges) {
  uint64_t total = 0;
  std::string lines;
  for (size_t i = 0; i < ranges.size(); ++i) {
    total += ranges[i]->size;
    if (i >= kMaxListedRanges) continue;
    absl::StrAppendFormat(&lines, "\n    %#014x  %d bytes", ranges[i]->address, ranges[i]->size);
  }
  if (ranges.size() > kMaxListedRanges) {
    absl::StrAppend(&lines, "\n    and ", ranges.size() - kMaxListedRanges, " more");
  }
  return absl::StrCat(total, " bytes", lines);
}

}  // namespace

bool IsLaunchPath(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".launch"); }

absl::StatusOr<Replay> OpenReplay(const CodeFlags& flags) {
  const CodeOptions& options = flags.options;
  if (options.wave_size != 0 || !options.clang_options.empty() ||
      options.hidden_arguments != WAVEJIT_HIDDEN_ARGUMENTS_UNSTATED) {
    return BadInput(flags.path,
                    ": a captured launch takes no options for building or loading code");
  }
  Replay replay(flags.path);
  const wavejit_replay_info& launch = replay.info();
  if (!options.target.empty() && options.target != launch.target) {
    return BadInput(flags.path, ": the launch is for ", launch.target, ", not for ",
                    options.target);
  }
  if (!absl::StrContains(launch.kernel, flags.kernel) &&
      !absl::StrContains(llvm::demangle(launch.kernel), flags.kernel)) {
    return BadInput(flags.path, ": the launch is of ", launch.kernel, ", not of ", flags.kernel);
  }
  return replay;
}

absl::StatusOr<OutputFiles::Content> ParseSave(const Replay& replay, const std::string& spec) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(spec, absl::MaxSplits(':', 1));
  WAVEJIT_ASSIGN_OR_RETURN(const FlatOutput output, FlatOutput::Parse("WHERE", parts.second));
  WAVEJIT_ASSIGN_OR_RETURN(const uint64_t address, FindAddress(replay.info(), parts.first));
  try {
    return ArrayContent(output.path, output.format, replay.Memory(address, output.bytes));
  } catch (const Error& error) {
    return BadInput(error.what());
  }
}

std::string DescribeDifference(const Replay& replay) {
  if (*replay.info().fault != '\0') {
    return absl::StrCat("the replay ended well, but the original did not: ", replay.info().fault);
  }
  const auto [pages, first] = replay.Compare();
  if (pages == 0) return "";
  return absl::StrFormat(
      "the replay's results differ from the original's in %d %s, from %#x on. The kernel may race "
      "or read a clock, or other work wrote there meanwhile",
      pages, pages == 1 ? "page" : "pages", first);
}

std::string DescribeLaunch(const wavejit_replay_info& launch) {
  std::string arguments =
      launch.argument_count == 0 ? "none known" : absl::StrCat(launch.argument_count);
  for (size_t i = 0; i < launch.argument_count; ++i) {
    const wavejit_replay_argument& argument = *launch.arguments[i];
    const std::string declaration = absl::StrCat(argument.type, " ", argument.name);
    absl::StrAppendFormat(
        &arguments, "\n    %2d  %-18s  %s %#x", i, absl::StripAsciiWhitespace(declaration),
        argument.is_buffer != 0
            ? "buffer at"
            : absl::StrCat(argument.size, " bytes", argument.size > 8 ? " from" : ":"),
        argument.value);
  }
  std::string text =
      absl::StrCat(launch.target, ", a captured launch\n\nkernel ", launch.kernel, "\n");
  const auto add = [&](const char* label, const absl::AlphaNum& value) {
    absl::StrAppendFormat(&text, "  %-14s%s\n", label, value.Piece());
  };
  if (const std::string name = llvm::demangle(launch.kernel); name != launch.kernel)
    add("in C++", name);
  add("wave size", launch.wave_size);
  add("groups", absl::StrJoin(launch.groups, ","));
  add("block", absl::StrJoin(launch.block, ","));
  add("LDS", absl::StrCat(launch.lds_bytes, " bytes"));
  add("outcome", absl::StrCat(*launch.fault == '\0' ? "ended" : launch.fault, " after ",
                              launch.wave_instructions, " wave instructions"));
  add("arguments", arguments);
  add("reached", DescribeRanges({launch.saved, launch.saved_count}));
  add("wrote", DescribeRanges({launch.written, launch.written_count}));
  return text;
}

}  // namespace wavejit::cli
