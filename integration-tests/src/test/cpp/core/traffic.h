// Counts a launch's accesses to global memory. A request is one execution of one instruction by a warp, and costs the
// distinct 32-byte sectors that its lanes touch. No cache is modelled.
#pragma once
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "block.h"

namespace heddle {

enum class Access { read, write, atomic };

class Traffic {
 public:
  // Counting is slow, so it is on only once a test has asked, or where the setting TRAFFIC names a file for the log.
  static bool wanted();
  static std::string take_log();
  static std::string stop();

  void add(const Thread& thread, uintptr_t address, size_t size, Access kind, const void* site);
  void end(const Block& block) { open_.erase(&block); }

  // Logs: function, blocks, threads per block, then bytes, sectors and requests of reads, of writes and of atomics.
  void log(const std::string& function, uint64_t blocks, unsigned threads) const;

 private:
  struct Counts {
    uint64_t bytes, sectors, requests;
  };

  // One instruction in one warp: how often each lane has run it, and the sectors of each time.
  struct Instruction {
    unsigned runs[64] = {};
    std::vector<std::vector<uintptr_t>> sectors;
  };

  Counts counts_[3] = {};
  std::unordered_map<const Block*, std::map<std::pair<const void*, unsigned>, Instruction>> open_;
};

}  // namespace heddle
