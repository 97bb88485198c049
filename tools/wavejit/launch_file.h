// What `run` and `info` do with a .launch file.
#pragma once

#include <string>

#include "tools/wavejit/code_flags.h"
#include "tools/wavejit/output_files.h"
#include "wavejit/replay.hpp"

namespace wavejit::cli {

bool IsLaunchPath(const std::string& path);

// Refuses the options that are for code, unless they agree with the file.
absl::StatusOr<Replay> OpenReplay(const CodeFlags& flags);

// One --save WHERE:TYPE:COUNT:PATH. The content is a view of the replay's memory.
absl::StatusOr<OutputFiles::Content> ParseSave(const Replay& replay, const std::string& spec);

// How the replay's last run, which ended well, differs from the original; empty if it does not.
std::string DescribeDifference(const Replay& replay);

std::string DescribeLaunch(const wavejit_replay_info& launch);

}  // namespace wavejit::cli
