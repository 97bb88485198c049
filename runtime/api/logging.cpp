// Compiles spdlog into the library. The version script hides this copy, so the default logger that
// the other layers write to is not the host program's.
#include <spdlog/spdlog.h>
// These define what spdlog.h declares.
#include <spdlog/common-inl.h>
#include <spdlog/details/backtracer-inl.h>
#include <spdlog/details/log_msg-inl.h>
#include <spdlog/details/log_msg_buffer-inl.h>
#include <spdlog/details/os-inl.h>
#include <spdlog/details/periodic_worker-inl.h>
#include <spdlog/details/registry-inl.h>
#include <spdlog/logger-inl.h>
#include <spdlog/pattern_formatter-inl.h>
#include <spdlog/sinks/ansicolor_sink-inl.h>
#include <spdlog/sinks/sink-inl.h>
#include <spdlog/spdlog-inl.h>

#include <cstdlib>
#include <memory>

#include "runtime/api/boundary.h"

namespace wavejit {

void InitializeLogging() {
  [[maybe_unused]] static const bool initialized = [] {
    auto logger = std::make_shared<spdlog::logger>(
        "wavejit", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>());
    const char* level = std::getenv("WAVEJIT_LOG");
    logger->set_level(level == nullptr ? spdlog::level::off : spdlog::level::from_str(level));
    spdlog::set_default_logger(std::move(logger));
    return true;
  }();
}

}  // namespace wavejit
