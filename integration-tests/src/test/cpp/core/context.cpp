#include "context.h"

#include <set>

#include "settings.h"

namespace heddle {

// A driver's queue is finite, and a call that finds it full waits for a place.
constexpr size_t queue_depth = 1024;

static auto& all_contexts = *new std::set<Context*>;

uintptr_t fresh_handle() {
  static uintptr_t last = 0x1000;
  return last += 16;
}

Context::Context() { all_contexts.insert(this); }
Context::~Context() { all_contexts.erase(this); }

int Context::device_count() { return number_setting("DEVICES", 1); }
size_t Context::memory_bytes() { return number_setting("MEMORY", 8LL << 30); }
long long Context::watchdog_milliseconds() { return number_setting("WATCHDOG", 0); }

void Context::check_device(int ordinal) {
  require(ordinal >= 0 && ordinal < device_count(), Problem::invalid_device, "no such device");
}

size_t Context::live_objects() {
  size_t total = 0;
  for (const Context* each : all_contexts) {
    total += each->device.count() + each->pinned.count() + each->streams.count() + each->events.count() + each->modules.count();
    total += each->graphs.count() + each->executables.count();
  }
  return total;
}

void Context::recover_all() {
  for (Context* each : all_contexts) each->fault_.reset();
}

Context& Context::healthy() {
  if (fault_) throw *fault_;
  return *this;
}

uintptr_t Context::allocate(size_t size) {
  require(size <= memory_bytes() && device.bytes() + size <= memory_bytes(), Problem::out_of_memory, "the device is full");
  return device.allocate(size);
}

void Context::queue(const void* stream, std::function<void()> work) {
  Stream& line = *streams.at(stream);
  if (line.queued.size() == queue_depth) run(line, line.completed + 1);
  line.queued.push_back(std::move(work));
}

void Context::synchronize(const void* stream) { run(*streams.at(stream), UINT64_MAX); }

void Context::destroy_stream(const void* stream) {
  synchronize(stream);
  streams.remove(stream);
}

void Context::record(const void* event, const void* stream) {
  const auto& queue = streams.at(stream);
  *events.at(event) = {queue, queue->completed + queue->queued.size()};
}

void Context::await(const void* event) {
  const Event& awaited = *events.at(event);
  if (awaited.stream) run(*awaited.stream, awaited.position);
}

void Context::unload(const void* module) {
  modules.at(module)->unload();
  modules.remove(module);
}

void Context::run(Stream& stream, uint64_t until) {
  try {
    for (; stream.completed < until && !stream.queued.empty(); stream.completed++) {
      stream.queued.front()();
      stream.queued.pop_front();
    }
  } catch (const Error& error) {
    fault_ = error;
    stream.queued.clear();
    throw;
  }
}

}  // namespace heddle
