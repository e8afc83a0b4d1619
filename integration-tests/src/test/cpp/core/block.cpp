#include "block.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "fiber.h"
#include "grid.h"
#include "random.h"
#include "sanitizer.h"
#include "vendor.h"

namespace heddle {

Thread* current_thread;

Block::Block(HeddleIndex index, HeddleIndex size, uint64_t seed) : index(index), seed_(seed), alive_(size.x * size.y * size.z) {
  threads_.reserve(alive_);
  warps_.resize((alive_ + vendor::warp_width - 1) / vendor::warp_width);
  for (unsigned z = 0, number = 0; z < size.z; z++) {
    for (unsigned y = 0; y < size.y; y++) {
      for (unsigned x = 0; x < size.x; x++, number++) {
        threads_.push_back({this, number, {x, y, z}, {}, nullptr, nullptr, 0, 0, 0, 0});
        warps_[number / vendor::warp_width].alive |= uint64_t(1) << number % vendor::warp_width;
      }
    }
  }
  make_all_ready();
}

Block::~Block() {
  for (Thread& thread : threads_) {
    if (thread.stack.size == 0) continue;
    sanitizer::allow(thread.stack.data(), thread.stack.size);
    fiber::give_back(thread.stack);
  }
}

void Block::make_all_ready() {
  ready_.clear();
  for (Thread& thread : threads_) ready_.push_back(&thread);
  if (next_random(seed_) % 2) std::reverse(ready_.begin(), ready_.end());
}

bool Block::run() {
  for (stopping_ = false; !ready_.empty() && !stopping_;) {
    Thread& thread = *(current_thread = ready_.back());
    ready_.pop_back();
    if (thread.stack.size == 0) {
      thread.stack = fiber::take_stack();
      thread.state = fiber::prepare(thread.stack, thread_main);
    }
    heddle_switch(&scheduler_, thread.state);
    if (!thread.state) fiber::give_back(std::exchange(thread.stack, {}));
  }
  if (stopping_ || alive_ == 0) return !stopping_;
  bool in_warp = std::any_of(warps_.begin(), warps_.end(), [](const Warp& warp) { return warp.waiting != 0; });
  current_grid->record_fault(Problem::launch_failed, in_warp ? "a shuffle or vote that some lanes of its mask never reach"
                                                             : "a barrier that some threads of the block never reach");
  return false;
}

void Block::thread_main() {
  Thread& thread = *current_thread;
  current_grid->invoke();
  thread.block->end(thread);
  void* unused;
  thread.state = nullptr;
  heddle_switch(&unused, thread.block->scheduler_);
}

// An exchange need not wait for a lane that has ended, so this may complete one.
void Block::end(Thread& thread) {
  unsigned number = thread.number / vendor::warp_width;
  Warp& warp = warps_[number];
  alive_--;
  warp.alive &= ~(uint64_t(1) << thread.number % vendor::warp_width);
  for (uint64_t lanes = warp.waiting; lanes; lanes &= (lanes - 1) & warp.waiting) {
    try_exchange(number, threads_[number * vendor::warp_width + std::countr_zero(lanes)].mask);
  }
}

void Block::suspend() { heddle_switch(&current_thread->state, scheduler_); }

int Block::barrier(const void* site, bool predicate) {
  if (at_barrier_++ > 0 && site != barrier_site_) current_grid->fault(Problem::launch_failed, "threads of a block wait at different barriers");
  barrier_site_ = site;
  true_at_barrier_ += predicate;
  if (at_barrier_ == threads_.size()) {
    barrier_result_ = std::exchange(true_at_barrier_, 0);
    at_barrier_ = 0;
    make_all_ready();
  }
  suspend();
  return barrier_result_;
}

uint64_t Block::exchange(const void* site, uint64_t mask, uint64_t value, unsigned source) {
  Thread& thread = *current_thread;
  uint64_t own = uint64_t(1) << thread.number % vendor::warp_width;
  if (!(mask & own)) current_grid->fault(Problem::launch_failed, "a shuffle or vote by a lane that its mask leaves out");
  thread.site = site;
  thread.mask = mask;
  thread.value = value;
  thread.source = source;
  warps_[thread.number / vendor::warp_width].waiting |= own;
  try_exchange(thread.number / vendor::warp_width, mask);
  suspend();
  return thread.result;
}

void Block::try_exchange(unsigned number, uint64_t mask) {
  Warp& warp = warps_[number];
  uint64_t present = mask & warp.alive;
  if ((warp.waiting & present) != present) return;
  Thread* lanes = &threads_[number * vendor::warp_width];
  const void* site = lanes[std::countr_zero(present)].site;
  uint64_t votes = 0;
  for (uint64_t rest = present; rest; rest &= rest - 1) {
    const Thread& lane = lanes[std::countr_zero(rest)];
    // It waits in an exchange among other lanes, and may yet come to this one.
    if (lane.mask != mask) return;
    if (lane.site != site) current_grid->fault(Problem::launch_failed, "lanes of a warp wait at different shuffles or votes");
    if (lane.value) votes |= rest & -rest;
  }
  size_t first = ready_.size();
  for (uint64_t rest = present; rest; rest &= rest - 1) {
    Thread& lane = lanes[std::countr_zero(rest)];
    lane.result = lane.source == ballot ? votes : present >> lane.source & 1 ? lanes[lane.source].value : poison_bits;
    ready_.push_back(&lane);
  }
  warp.waiting &= ~present;
  if (next_random(seed_) % 2) std::reverse(ready_.begin() + first, ready_.end());
}

// The thread goes to the back, since what it waits for may be in this block too.
void Block::give_way() {
  ready_.insert(ready_.begin(), current_thread);
  stopping_ = true;
  suspend();
}

void Block::abandon() {
  stopping_ = true;
  suspend();
  __builtin_unreachable();
}

}  // namespace heddle
