// HIP has no contexts to manage: each device has one, and each thread a current device.
#pragma once
#include "../core/call.h"
#include "../core/context.h"
#include "api.h"

namespace heddle::hip {

// The context of the calling thread's device, which must be without a fault.
Context& current();

std::string architecture();

}  // namespace heddle::hip

#define HIP_CALL(...) return hipError_t(heddle::call(__func__, [&] { __VA_ARGS__; }))
