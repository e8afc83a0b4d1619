// What compiled kernels call: the built-ins of device/abi.h, and the functions that g++'s instrumentation expects.
#include "call.h"
#include "grid.h"
#include "sanitizer.h"
#include "vendor.h"

using heddle::Access;
using heddle::current_grid;
using heddle::current_thread;
using heddle::Problem;

#define CALLER __builtin_return_address(0)

HeddleIndex heddle_thread_index() { return current_thread->index; }
HeddleIndex heddle_block_index() { return current_thread->block->index; }
HeddleIndex heddle_block_size() { return current_grid->threads; }
HeddleIndex heddle_grid_size() { return current_grid->blocks; }
unsigned heddle_lane() { return current_thread->number % heddle::vendor::warp_width; }

int heddle_barrier(int predicate) { return current_thread->block->barrier(CALLER, predicate); }

unsigned long long heddle_shuffle(unsigned long long mask, unsigned long long value, unsigned source) {
  return current_thread->block->exchange(CALLER, mask, value, source);
}

unsigned long long heddle_ballot(unsigned long long mask, int predicate) {
  return current_thread->block->exchange(CALLER, mask, predicate != 0, heddle::Block::ballot);
}

void heddle_fence() { current_grid->spend(heddle::Grid::poll_cost); }

void heddle_atomic(const volatile void* address, unsigned size) {
  // Under AddressSanitizer, the access itself is checked.
  if (!heddle::sanitizer::active()) current_grid->access(uintptr_t(address), size, size, Access::atomic, CALLER);
  current_grid->spend(heddle::Grid::atomic_cost);
}

static void volatile_access(uintptr_t at, size_t size, Access kind, const void* site) {
  bool global = current_grid->access(at, size, size, kind, site);
  current_grid->spend(global ? heddle::Grid::poll_cost : heddle::Grid::atomic_cost);
}

#define ACCESS_HOOKS(size)                                                                                          \
  HEDDLE_API void __tsan_read##size(uintptr_t at) { current_grid->access(at, size, size, Access::read, CALLER); }   \
  HEDDLE_API void __tsan_write##size(uintptr_t at) { current_grid->access(at, size, size, Access::write, CALLER); } \
  HEDDLE_API void __tsan_volatile_read##size(uintptr_t at) { volatile_access(at, size, Access::read, CALLER); }     \
  HEDDLE_API void __tsan_volatile_write##size(uintptr_t at) { volatile_access(at, size, Access::write, CALLER); }
ACCESS_HOOKS(1) ACCESS_HOOKS(2) ACCESS_HOOKS(4) ACCESS_HOOKS(8) ACCESS_HOOKS(16)

// A struct that is larger than its alignment, or than any one access.
HEDDLE_API void __tsan_read_range(uintptr_t at, size_t size) { current_grid->access(at, size, 1, Access::read, CALLER); }
HEDDLE_API void __tsan_write_range(uintptr_t at, size_t size) { current_grid->access(at, size, 1, Access::write, CALLER); }
HEDDLE_API void __tsan_init() {}

// The undefined behaviour that kernels are built to report. Each report starts with where it is in the source.
struct SourceLocation {
  const char* file;
  uint32_t line, column;
};

#define UNDEFINED(hook, problem, what)                                                                        \
  HEDDLE_API void __ubsan_handle_##hook(const SourceLocation* at) {                                           \
    current_grid->fault(Problem::problem, what " at " + std::string(at->file) + ":" + std::to_string(at->line)); \
  }
UNDEFINED(out_of_bounds, illegal_address, "an index outside a shared, local or constant array")
UNDEFINED(type_mismatch_v1, misaligned_address, "a misaligned access")
UNDEFINED(divrem_overflow, launch_failed, "an integer division with no result")
UNDEFINED(add_overflow, launch_failed, "a signed overflow")
UNDEFINED(sub_overflow, launch_failed, "a signed overflow")
UNDEFINED(mul_overflow, launch_failed, "a signed overflow")
UNDEFINED(negate_overflow, launch_failed, "a signed overflow")
UNDEFINED(shift_out_of_bounds, launch_failed, "a shift by more than the width")
UNDEFINED(float_cast_overflow, launch_failed, "a cast of a float that the integer cannot hold")
