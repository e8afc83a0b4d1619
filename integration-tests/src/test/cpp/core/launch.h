// Checks a launch and queues it.
#pragma once
#include "context.h"

namespace heddle {

struct LaunchRequest {
  const void* function;
  HeddleIndex blocks, threads;
  unsigned dynamic_shared_bytes;
  const void* stream;
  void** parameters;
  void** extra;
};

// The vendor's markers in a launch's `extra` list.
struct ExtraMarkers {
  const void *buffer, *size, *end;
};

// What the launch does when its turn comes, with a copy of its arguments. It ignores the request's stream.
std::function<void()> prepare_launch(Context& context, const LaunchRequest& request, const ExtraMarkers& markers);

void queue_launch(Context& context, const LaunchRequest& request, const ExtraMarkers& markers);

}  // namespace heddle
