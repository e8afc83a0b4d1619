// One running launch. Its blocks start in a scrambled order, and a few are in flight at once, taking turns wherever
// one could observe another: at fences, atomics and volatile reads.
#pragma once
#include <optional>
#include <string>
#include <vector>

#include "block.h"
#include "compiler.h"
#include "error.h"
#include "traffic.h"

namespace heddle {

class Grid {
 public:
  // `reachable` has a range for each parameter, empty unless it points to live device memory.
  Grid(std::string name, const Code& code, HeddleIndex blocks, HeddleIndex threads, const unsigned char* arguments, std::vector<Range> reachable);

  const HeddleIndex blocks, threads;

  // Throws the first fault.
  void run();

  // For the running thread.
  void invoke() const { code_.entry->invoke(arguments_); }
  [[noreturn]] void fault(Problem problem, const std::string& what);
  void record_fault(Problem problem, const std::string& what);

  // Checks an access, and returns whether it is to global memory.
  bool access(uintptr_t address, size_t size, size_t alignment, Access kind, const void* site) {
    if (current_thread->stack.contains(address, size)) return false;
    if (address % alignment) misaligned(size);
    if (shared_.contains(address, size)) return false;
    if (!recent_.contains(address, size) && !find_global(address, size, kind)) return false;
    if (traffic_) traffic_->add(*current_thread, address, size, kind, site);
    if (kind == Access::write) idle_ = 0;
    return true;
  }

  // Brings the block's turn closer to its end.
  void spend(unsigned cost);
  static constexpr unsigned atomic_cost = 1, poll_cost = 64;

 private:
  bool find_global(uintptr_t address, size_t size, Access kind);
  [[noreturn]] void misaligned(size_t size);
  HeddleIndex block_index(uint64_t number) const;
  bool take_turn(Block& block);

  std::string name_;
  const Code& code_;
  const unsigned char* arguments_;
  std::vector<Range> reachable_;
  Range recent_, shared_;
  std::optional<Traffic> traffic_;
  std::optional<Error> fault_;
  uint64_t seed_;
  long turn_left_ = 0;
  uint64_t idle_ = 0;  // polls since anything was stored or a block ended
};

extern Grid* current_grid;

}  // namespace heddle
