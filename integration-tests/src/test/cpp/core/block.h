// One block's threads, as fibers. Each runs as far as it can, so a missing barrier shows as a wrong answer.
#pragma once
#include <vector>

#include "../device/abi.h"
#include "memory.h"

namespace heddle {

class Block;

struct Thread {
  Block* block;
  unsigned number;
  HeddleIndex index;
  Range stack;  // empty before the thread starts and after it ends
  void* state;

  // Where it waits, or null; and for a warp's exchange, with what.
  const void* site;
  uint64_t mask, value, result;
  unsigned source;
};

// The thread that is running. The driver's lock lets only one launch run at a time.
extern Thread* current_thread;

class Block {
 public:
  Block(HeddleIndex index, HeddleIndex size, uint64_t seed);
  Block(const Block&) = delete;
  ~Block();

  const HeddleIndex index;
  std::vector<char> saved_shared;

  // Runs threads until one gives way to another block, or one faults, or all have ended. Returns true for the last.
  bool run();

  // For the running thread.
  int barrier(const void* site, bool predicate);
  uint64_t exchange(const void* site, uint64_t mask, uint64_t value, unsigned source);
  void give_way();
  [[noreturn]] void abandon();

  // In place of a source lane: the exchange gives the mask of lanes whose value is not zero.
  static constexpr unsigned ballot = ~0U;

 private:
  struct Warp {
    uint64_t alive, waiting;
  };

  static void thread_main();
  void suspend();
  void end(Thread& thread);
  void try_exchange(unsigned warp, uint64_t mask);
  void make_all_ready();

  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<Thread*> ready_;  // the last runs next
  uint64_t seed_;
  unsigned alive_, at_barrier_ = 0, true_at_barrier_ = 0, barrier_result_ = 0;
  const void* barrier_site_ = nullptr;
  bool stopping_ = false;
  void* scheduler_ = nullptr;
};

}  // namespace heddle
