#pragma once

#include <mutex>

#include "lib/check/inspector.h"
#include "wavejit/wavejit.h"

struct wavejit_checker {
  const wavejit::check::Options options;
  std::mutex mutex;  // Guards the report.
  wavejit::check::Report report;
};
