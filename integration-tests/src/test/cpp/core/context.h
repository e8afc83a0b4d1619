// A device's context: its memory, streams, events, modules and graphs. Queued work runs only when something waits for it.
#pragma once
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "error.h"
#include "memory.h"
#include "module.h"

namespace heddle {

struct Graph;
struct Executable;

struct Stream {
  std::deque<std::function<void()>> queued;
  uint64_t completed = 0;
};

struct Event {
  std::shared_ptr<Stream> stream;
  uint64_t position = 0;
};

uintptr_t fresh_handle();

// Objects by handle. A handle is a number that is never used again, so a stale or foreign one is refused.
template <class T> class Handles {
 public:
  template <class Handle> void add(Handle* out, std::shared_ptr<T> object) {
    require(out, Problem::invalid_value, "no place for the result");
    uintptr_t handle = fresh_handle();
    objects_[handle] = std::move(object);
    *out = reinterpret_cast<Handle>(handle);
  }

  const std::shared_ptr<T>& at(const void* handle) const {
    auto found = objects_.find(reinterpret_cast<uintptr_t>(handle));
    require(found != objects_.end(), Problem::invalid_handle, "a handle that is destroyed, null or another context's");
    return found->second;
  }

  void remove(const void* handle) {
    at(handle);
    objects_.erase(reinterpret_cast<uintptr_t>(handle));
  }

  size_t count() const { return objects_.size(); }

 private:
  std::map<uintptr_t, std::shared_ptr<T>> objects_;
};

class Context {
 public:
  Context();
  ~Context();

  static int device_count();
  static void check_device(int ordinal);
  static size_t memory_bytes();
  static long long watchdog_milliseconds();
  static size_t live_objects();
  static void recover_all();

  Heap device{Heap::device_bias};
  Heap pinned{0};
  Handles<Stream> streams;
  Handles<Event> events;
  Handles<Module> modules;
  Handles<Function> functions;
  Handles<Graph> graphs;
  Handles<Executable> executables;

  // Throws the fault of an earlier kernel, as every call does after one.
  Context& healthy();

  uintptr_t allocate(size_t size);
  void queue(const void* stream, std::function<void()> work);
  void synchronize(const void* stream);
  void destroy_stream(const void* stream);
  void record(const void* event, const void* stream);
  void await(const void* event);
  void unload(const void* module);

 private:
  void run(Stream& stream, uint64_t until);

  std::optional<Error> fault_;
};

}  // namespace heddle
