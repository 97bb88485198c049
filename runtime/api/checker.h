#pragma once

#include <mutex>

#include "runtime/check/inspector.h"
#include "wavejit/wavejit.h"

struct wavejit_checker {
  const wavejit::check::Options options;
  std::mutex mutex;  // Guards the report.
  wavejit::check::Report report;
};
