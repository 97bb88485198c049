#include "tools/wavejit/bench/chart.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "tools/wavejit/bench/table.h"
#include "tools/wavejit/json.h"

namespace wavejit::cli::bench {
namespace {

constexpr int kWidth = 1000;
constexpr int kMargin = 16;
constexpr int kAxisLeft = 300;
constexpr int kAxisRight = 820;
constexpr int kAxisTop = 112;
constexpr int kRowHeight = 18;
constexpr std::array kColours = {"#1f6fb2", "#8a8a8a", "#d9731a"};

// Ours, the baseline's and the peer's.
using Rates = std::array<std::optional<double>, kColours.size()>;

Rates RatesOf(const Result& row, const Results* baseline) {
  Rates rates = {row.Rate()};
  const Result* before = baseline == nullptr ? nullptr : baseline->Find(row.name);
  if (before != nullptr) rates[1] = before->Rate();
  if (!row.peer_seconds.empty()) rates[2] = row.wave_instructions / Median(row.peer_seconds);
  return rates;
}

std::string Text(double x, int y, std::string text, const char* attributes = "") {
  std::ranges::replace_if(text, absl::ascii_iscntrl, ' ');  // XML cannot hold most of them.
  return absl::StrFormat(
      "<text x='%.1f' y='%d' %s>%s</text>\n", x, y, attributes,
      absl::StrReplaceAll(AsUtf8(text), {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}));
}

std::string Line(double x1, int y1, double x2, int y2) {
  return absl::StrFormat("<line x1='%.1f' y1='%d' x2='%.1f' y2='%d' stroke='#e2e2e2'/>\n", x1, y1,
                         x2, y2);
}

// Later series are rings, so that equal rates stay visible.
std::string Dot(double x, int y, size_t series) {
  return absl::StrFormat(
      "<circle cx='%.1f' cy='%d' r='%d' fill='%s' stroke='%s' stroke-width='2'/>\n", x, y,
      3 + series, series == 0 ? kColours[0] : "none", kColours[series]);
}

// Rates differ by thousands, so the axis has whole powers of ten.
class Axis {
 public:
  void Include(double rate) {
    low_ = std::min(low_, std::floor(std::log10(rate)));
    high_ = std::max(high_, std::floor(std::log10(rate)) + 1);
  }
  double X(double rate) const {
    return std::lerp(kAxisLeft, kAxisRight, (std::log10(rate) - low_) / (high_ - low_));
  }
  std::string Draw(int bottom) const {
    std::string svg;
    for (int power = 0; power <= high_ - low_; ++power) {
      const double rate = std::pow(10, low_ + power);
      svg += Line(X(rate), kAxisTop, X(rate), bottom) +
             Text(X(rate), kAxisTop - 6, WithPrefix(rate), "text-anchor='middle'");
    }
    return svg;
  }

 private:
  double low_ = 9;
  double high_ = 9;
};

std::string Legend(const Results& results, const Results* baseline) {
  const std::array<std::string, kColours.size()> names = {
      "this run", baseline == nullptr ? "" : "baseline",
      results.peer.empty() ? "" : "peer: " + results.peer};
  std::string svg;
  int x = kMargin;
  for (size_t series = 0; series < names.size(); ++series) {
    if (names[series].empty()) continue;
    svg += Dot(x + 6, 70, series) + Text(x + 18, 74, names[series]);
    x += 100;
  }
  return svg;
}

}  // namespace

std::string Chart(const Results& results, const Results* baseline) {
  Axis axis;
  for (const Result& row : results.rows) {
    for (const std::optional<double>& rate : RatesOf(row, baseline)) {
      if (rate) axis.Include(*rate);
    }
  }
  const int bottom = kAxisTop + kRowHeight * static_cast<int>(results.rows.size() + 1);
  std::string svg = absl::StrFormat(
      "<svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' "
      "font-family='sans-serif' font-size='12'>\n<rect width='%1$d' height='%2$d' fill='white'/>\n",
      kWidth, bottom + kMargin);
  absl::StrAppend(&svg, Text(kMargin, 28, "wavejit: wave instructions a second", "font-size='18'"),
                  Text(kMargin, 50, results.Describe()), Legend(results, baseline),
                  axis.Draw(bottom));
  int y = kAxisTop;
  for (const Result& row : results.rows) {
    y += kRowHeight;
    std::string label = WithPrefix(row.Rate());
    if (row.operations != 0) {
      absl::StrAppend(&label, " (", WithPrefix(row.operations / Median(row.run_seconds)), "op/s)");
    }
    absl::StrAppend(&svg, Line(kAxisLeft, y, kAxisRight, y), Text(kMargin, y + 4, row.name),
                    Text(kAxisRight + kMargin, y + 4, label));
    const Rates rates = RatesOf(row, baseline);
    for (size_t series = 0; series < rates.size(); ++series) {
      if (rates[series]) svg += Dot(axis.X(*rates[series]), y, series);
    }
  }
  return svg + "</svg>\n";
}

}  // namespace wavejit::cli::bench
