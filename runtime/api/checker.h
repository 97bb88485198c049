#pragma once

#include <memory>
#include <mutex>

#include "runtime/check/inspector.h"
#include "runtime/check/trace.h"
#include "wavejit/wavejit.h"

struct wavejit_checker {
  wavejit::check::Options options;
  std::mutex mutex;  // Guards the rest.
  wavejit::check::TraceFile trace;
  wavejit::check::Report report;
  std::shared_ptr<wavejit_checker> self;
};
