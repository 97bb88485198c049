// A report's profile, for a person.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "lib/loader/source_text.h"
#include "runtime/check/report.h"

namespace wavejit::check {

ProfileRow TotalOf(std::span<const ProfileRow> rows);
// The line that a row counts for: its own, unless that is in a library's header.
std::optional<SourceLine> LineOf(const ProfileRow& row);
std::map<SourceLine, ProfileRow> TotalsByLine(std::span<const ProfileRow> rows);
// As in "50%". Empty if there is no whole.
std::string Share(uint64_t part, uint64_t whole);

std::string ProfileText(const Report& report);
// One HTML page that needs no other file.
std::string ProfilePage(const Report& report);

}  // namespace wavejit::check
