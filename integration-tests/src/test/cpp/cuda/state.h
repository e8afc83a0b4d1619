// The driver's state around contexts: initialisation, each device's primary context, and each thread's current one.
#pragma once
#include "../core/call.h"
#include "../core/context.h"
#include "api.h"

namespace heddle::cuda {

void require_initialized();

// The calling thread's context, which must be alive and without a fault.
Context& current();

// Such as 90, and 12090.
bool is_idle();
int capability();
int driver_version();

}  // namespace heddle::cuda

#define CUDA_CALL(...) return CUresult(heddle::call(__func__, [&] { __VA_ARGS__; }))
