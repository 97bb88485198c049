#include "runtime/api/wave.h"

#include "runtime/api/boundary.h"

absl::Status wavejit_wave::ErrorOf(wavejit::Fault fault) const {
  return staged ? staged->ErrorOf(std::move(fault))
                : wavejit::FaultError(std::move(fault), std::nullopt);
}

wavejit_status wavejit_wave_create(const wavejit_kernel* kernel,
                                   const wavejit_launch_options* options,
                                   const wavejit_argument* arguments, size_t argument_count,
                                   wavejit_wave** wave) {
  return wavejit::GuardNew(wave, [&]() -> wavejit::New<wavejit_wave> {
    WAVEJIT_REQUIRE(kernel);
    WAVEJIT_REQUIRE(options);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(options));
    auto made = std::make_unique<wavejit_wave>();
    made->staged = std::make_unique<wavejit::StagedLaunch>(*kernel);
    WAVEJIT_RETURN_IF_ERROR(made->staged->Stage(known, arguments, argument_count));
    const wavejit::LoadedModule& module = *kernel->module;
    made->printer.emplace(module.device->memory, made->staged->print_buffers(), known);
    WAVEJIT_ASSIGN_OR_RETURN(
        made->stepper,
        wavejit::Stepper::Create(module.program, module.device->memory, made->staged->dispatch()));
    return made;
  });
}

wavejit_status wavejit_bare_wave_create(const wavejit_bare_launch* launch, wavejit_wave** wave) {
  return wavejit::GuardNew(wave, [&]() -> wavejit::New<wavejit_wave> {
    WAVEJIT_ASSIGN_OR_RETURN(wavejit::BareLaunch checked, wavejit::BareLaunch::Read(launch));
    auto made = std::make_unique<wavejit_wave>();
    made->bare = std::make_unique<wavejit::BareCode>(checked);
    made->host_memory.TrustHostAddresses();
    checked.dispatch.entry = made->bare->entry();
    WAVEJIT_ASSIGN_OR_RETURN(
        made->stepper,
        wavejit::Stepper::Create(made->bare->program(), made->host_memory, checked.dispatch));
    return made;
  });
}

void wavejit_wave_destroy(wavejit_wave* wave) { delete wave; }

wavejit_status wavejit_wave_step(wavejit_wave* wave, wavejit_step* step) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(wave);
    WAVEJIT_REQUIRE(step);
    const auto lock = wave->LockDevice();
    const wavejit::StepResult result = wave->stepper->Step();
    *step = WAVEJIT_STEP_ENDED;
    if (result == wavejit::StepResult::kContinue) *step = WAVEJIT_STEP_CONTINUE;
    if (result == wavejit::StepResult::kBarrier) *step = WAVEJIT_STEP_BARRIER;
    std::optional<wavejit::Fault> fault = wave->stepper->fault();
    if (wave->printer) {
      WAVEJIT_RETURN_IF_ERROR(wave->printer->Answer());
      if (*step == WAVEJIT_STEP_ENDED)
        WAVEJIT_RETURN_IF_ERROR(wave->printer->Finish(fault ? &*fault : nullptr));
    }
    return result == wavejit::StepResult::kFault && fault ? wave->ErrorOf(*fault)
                                                          : absl::OkStatus();
  });
}

wavejit_status wavejit_wave_get_state(wavejit_wave* wave, wavejit_wave_state* state) {
  return wavejit::Guard([&] {
    WAVEJIT_REQUIRE(wave);
    WAVEJIT_REQUIRE(state);
    WAVEJIT_RETURN_IF_ERROR(wavejit::CheckStructSize(state->struct_size));
    wavejit::Stepper& stepper = *wave->stepper;
    const uint32_t wave_size = stepper.dispatch().state.wave_size;
    wavejit::WriteSized({.pc = stepper.pc(),
                         .wave_instructions = stepper.wave_instructions(),
                         .scc = stepper.scc() ? 1U : 0U,
                         .mode = stepper.mode(),
                         .wave_size = wave_size,
                         .sgpr_count = static_cast<uint32_t>(stepper.sgprs().size()),
                         .vgpr_count = static_cast<uint32_t>(stepper.vgprs().size() / wave_size),
                         .lds_bytes = static_cast<uint32_t>(stepper.lds().size()),
                         .sgprs = stepper.sgprs().data(),
                         .vgprs = stepper.vgprs().data(),
                         .lds = stepper.lds().data()},
                        *state);
    return absl::OkStatus();
  });
}

wavejit_status wavejit_wave_set_state(wavejit_wave* wave, const wavejit_wave_state* state) {
  return wavejit::Guard([&]() -> absl::Status {
    WAVEJIT_REQUIRE(wave);
    WAVEJIT_REQUIRE(state);
    WAVEJIT_ASSIGN_OR_RETURN(const auto known, wavejit::ReadSized(state));
    wave->stepper->set_pc(known.pc);
    wave->stepper->set_scc(known.scc != 0);
    wave->stepper->set_mode(known.mode);
    return absl::OkStatus();
  });
}
