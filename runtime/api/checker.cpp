#include "runtime/api/checker.h"

#include <filesystem>

#include "runtime/api/boundary.h"
#include "runtime/check/profile.h"

namespace {

struct OwnedReport : wavejit_checker_report {
  std::string findings_text;
  std::string profile_text;
  std::string json_text;
};

struct OwnedPage : wavejit_page {
  std::string text;
};

}  // namespace

wavejit_status wavejit_checker_create(const wavejit_checker_options* options,
                                      wavejit_checker** checker) {
  return wavejit::GuardNew(checker, [&]() -> wavejit::New<wavejit_checker> {
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    wavejit::check::Options chosen = {.checks = known.checks, .profiles = known.profiles != 0};
    // The program may change its folder.
    std::error_code ignored;
    if (known.trace_path != nullptr)
      chosen.trace_path = std::filesystem::absolute(known.trace_path, ignored);
    if (known.trace_filter != nullptr) chosen.trace_filter = known.trace_filter;
    WAVEJIT_RETURN_IF_ERROR(wavejit::check::Validate(chosen));
    auto made = std::make_unique<wavejit_checker>(std::move(chosen));
    if (known.suppress_path != nullptr) {
      WAVEJIT_ASSIGN_OR_RETURN(auto rules, wavejit::check::Suppressions::Read(known.suppress_path));
      made->report.Suppress(std::move(rules));
    }
    WAVEJIT_RETURN_IF_ERROR(made->trace.Open(made->options));
    return made;
  });
}

void wavejit_checker_destroy(wavejit_checker* checker) {
  if (checker != nullptr) checker->self.reset();
}

wavejit_status wavejit_checker_merge(wavejit_checker* checker, const char* json) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(checker);
    WAVEJIT_REQUIRE(json);
    const std::scoped_lock lock(checker->mutex);
    return checker->report.Merge(json);
  });
}

wavejit_status wavejit_checker_get_report(wavejit_checker* checker,
                                          const wavejit_checker_report** report) {
  return wavejit::GuardNew(report, [&]() -> wavejit::New<OwnedReport> {
    WAVEJIT_REQUIRE(checker);
    const std::scoped_lock lock(checker->mutex);
    WAVEJIT_RETURN_IF_ERROR(checker->trace.Publish());
    auto owned = std::make_unique<OwnedReport>();
    owned->finding_count = checker->report.finding_count();
    owned->findings = (owned->findings_text = checker->report.FindingsText()).c_str();
    owned->profile = (owned->profile_text = wavejit::check::ProfileText(checker->report)).c_str();
    owned->json = (owned->json_text = checker->report.Json()).c_str();
    return owned;
  });
}

void wavejit_checker_report_destroy(const wavejit_checker_report* report) {
  delete static_cast<const OwnedReport*>(report);
}

wavejit_status wavejit_checker_get_page(wavejit_checker* checker, const wavejit_page** page) {
  return wavejit::GuardNew(page, [&]() -> wavejit::New<OwnedPage> {
    WAVEJIT_REQUIRE(checker);
    const std::scoped_lock lock(checker->mutex);
    auto owned = std::make_unique<OwnedPage>();
    owned->html = (owned->text = wavejit::check::ProfilePage(checker->report)).c_str();
    return owned;
  });
}

void wavejit_page_destroy(const wavejit_page* page) { delete static_cast<const OwnedPage*>(page); }
