#pragma once

#include <ostream>
#include <string>

#include "tools/wavejit/bench/results.h"

namespace wavejit::cli::bench {

// As in "1.25 G".
std::string WithPrefix(double rate);

// Prints results for a person, as they come.
class Table {
 public:
  // `baseline` may be null.
  Table(std::ostream& out, const Results& results, const Results* baseline);

  void Add(const Result& row);
  void Finish();

 private:
  std::ostream& out_;
  const Results& results_;
  const Results* baseline_;
};

}  // namespace wavejit::cli::bench
