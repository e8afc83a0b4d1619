#include "launch.h"

#include <cstring>
#include <ctime>

#include "grid.h"
#include "vendor.h"

namespace heddle {
namespace {

// The thread-local block also holds an anchor, and padding.
constexpr size_t shared_overhead = 64;

void check_geometry(const LaunchRequest& request, unsigned function_threads) {
  const uint64_t blocks[] = {request.blocks.x, request.blocks.y, request.blocks.z};
  const uint64_t threads[] = {request.threads.x, request.threads.y, request.threads.z};
  for (int axis = 0; axis < 3; axis++) {
    require(blocks[axis] > 0 && threads[axis] > 0, Problem::invalid_value, "an empty grid or block");
    require(blocks[axis] <= vendor::max_blocks[axis], Problem::invalid_value, "too many blocks along an axis");
    require(threads[axis] <= vendor::max_threads[axis], Problem::invalid_value, "too many threads along a block's axis");
    require(blocks[axis] * threads[axis] <= vendor::max_threads_per_axis, Problem::invalid_value, "too many threads along the grid's axis");
  }
  require(threads[0] * threads[1] * threads[2] <= function_threads, Problem::invalid_value, "more threads than the function's bound");
}

// The thread's own time, which other programs do not stretch.
long long busy_milliseconds() {
  timespec time;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1000LL + time.tv_nsec / 1'000'000;
}

// Each parameter's offset, and last where they end.
std::vector<size_t> layout(const HeddleEntry& entry) {
  std::vector<size_t> offsets;
  size_t end = 0;
  for (unsigned i = 0; i < entry.count; i++) {
    size_t alignment = entry.parameters[i].alignment;
    offsets.push_back((end + alignment - 1) / alignment * alignment);
    end = offsets.back() + entry.parameters[i].size;
  }
  offsets.push_back(end);
  return offsets;
}

std::vector<unsigned char> packed_arguments(const HeddleEntry& entry, const LaunchRequest& request, const ExtraMarkers& markers) {
  std::vector<size_t> offsets = layout(entry);
  std::vector<unsigned char> packed(offsets.back());
  require(packed.size() <= vendor::max_argument_bytes, Problem::invalid_value, "too many bytes of arguments");
  require(!request.parameters || !request.extra, Problem::invalid_value, "arguments given in both ways");
  if (request.parameters) {
    for (unsigned i = 0; i < entry.count; i++) std::memcpy(&packed[offsets[i]], request.parameters[i], entry.parameters[i].size);
    return packed;
  }
  const void* buffer = nullptr;
  size_t size = 0;
  for (void** item = request.extra; item && *item != markers.end; item += 2) {
    require(*item == markers.buffer || *item == markers.size, Problem::invalid_value, "an unknown marker in the extra list");
    if (*item == markers.buffer) buffer = item[1];
    if (*item == markers.size) size = *static_cast<const size_t*>(item[1]);
  }
  if (size != packed.size() || (size > 0 && !buffer)) {
    throw Error{Problem::invalid_value, std::to_string(size) + " bytes of arguments for a function that takes " + std::to_string(packed.size())};
  }
  if (size > 0) std::memcpy(packed.data(), buffer, size);
  return packed;
}

// Turns device addresses into host ones, which pinned memory has already. A kernel may touch only the live allocations
// that it was handed.
std::vector<Range> translate_pointers(const Context& context, const HeddleEntry& entry, std::vector<unsigned char>& packed) {
  std::vector<size_t> offsets = layout(entry);
  std::vector<Range> reachable(entry.count);
  for (unsigned i = 0; i < entry.count; i++) {
    uintptr_t address = 0;
    if (entry.parameters[i].pointer) std::memcpy(&address, &packed[offsets[i]], sizeof address);
    if (address == 0) continue;
    reachable[i] = context.pinned.find(address);
    if (reachable[i].size > 0) continue;
    reachable[i] = context.device.find(address);
    address -= Heap::device_bias;
    std::memcpy(&packed[offsets[i]], &address, sizeof address);
  }
  return reachable;
}

}  // namespace

std::function<void()> prepare_launch(Context& context, const LaunchRequest& request, const ExtraMarkers& markers) {
  std::shared_ptr<Function> function = context.functions.at(request.function);
  check_geometry(request, function->entry().max_threads);
  require(request.dynamic_shared_bytes == 0, Problem::invalid_value, "the double has no dynamic shared memory");
  const Code& code = function->code();
  require(code.shared_bytes <= vendor::shared_bytes + shared_overhead, Problem::invalid_value, "too much shared memory");
  auto packed = packed_arguments(*code.entry, request, markers);
  return [&context, &code, function, packed, blocks = request.blocks, threads = request.threads]() mutable {
    std::vector<Range> reachable = translate_pointers(context, *code.entry, packed);
    long long start = busy_milliseconds();
    Grid(function->entry().name, code, blocks, threads, packed.data(), std::move(reachable)).run();
    require(Context::watchdog_milliseconds() == 0 || busy_milliseconds() - start <= Context::watchdog_milliseconds(),
            Problem::launch_timeout, "the watchdog has ended a launch");
  };
}

void queue_launch(Context& context, const LaunchRequest& request, const ExtraMarkers& markers) {
  context.queue(request.stream, prepare_launch(context, request, markers));
}

}  // namespace heddle
