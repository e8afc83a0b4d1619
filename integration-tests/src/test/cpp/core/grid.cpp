#include "grid.h"

#include <cstring>
#include <memory>
#include <numeric>

#include "random.h"
#include "sanitizer.h"
#include "settings.h"

namespace heddle {
namespace {

constexpr size_t blocks_in_flight = 4;
constexpr unsigned longest_turn = 8 * Grid::poll_cost;

std::string describe(HeddleIndex index) {
  return "(" + std::to_string(index.x) + ", " + std::to_string(index.y) + ", " + std::to_string(index.z) + ")";
}

}  // namespace

Grid* current_grid;

Grid::Grid(std::string name, const Code& code, HeddleIndex blocks, HeddleIndex threads, const unsigned char* arguments, std::vector<Range> reachable)
    : blocks(blocks), threads(threads), name_(std::move(name)), code_(code), arguments_(arguments),
      reachable_(std::move(reachable)), shared_(code.shared()), seed_(number_setting("SEED", 1) + blocks.x) {
  if (Traffic::wanted()) traffic_.emplace();
}

void Grid::run() {
  current_grid = this;
  uint64_t count = uint64_t(blocks.x) * blocks.y * blocks.z;
  // Steps that share no factor with the count visit every block once. The last block goes first.
  uint64_t step = count * 5 / 8 + 1;
  while (std::gcd(step, count) != 1) step++;
  uint64_t started = 0, next = count - 1;
  size_t room = sanitizer::active() ? 1 : blocks_in_flight;
  std::vector<std::unique_ptr<Block>> in_flight;
  while (started < count || !in_flight.empty()) {
    size_t turn = next_random(seed_) % (started < count ? room : in_flight.size());
    if (turn >= in_flight.size()) {
      turn = in_flight.size();
      in_flight.push_back(std::make_unique<Block>(block_index(next), threads, next_random(seed_)));
      next = (next + step) % count;
      started++;
    }
    if (take_turn(*in_flight[turn])) in_flight.erase(in_flight.begin() + turn);
  }
  if (traffic_) traffic_->log(name_, count, threads.x * threads.y * threads.z);
}

bool Grid::take_turn(Block& block) {
  if (block.saved_shared.empty()) {
    poison(shared_.data(), shared_.size);
  } else {
    std::memcpy(shared_.data(), block.saved_shared.data(), shared_.size);
  }
  turn_left_ = next_random(seed_) % longest_turn;
  bool ended = block.run();
  if (fault_) throw *fault_;
  if (ended) {
    idle_ = 0;
    if (traffic_) traffic_->end(block);
  } else {
    block.saved_shared.assign(shared_.data(), shared_.data() + shared_.size);
  }
  return ended;
}

HeddleIndex Grid::block_index(uint64_t number) const {
  return {unsigned(number % blocks.x), unsigned(number / blocks.x % blocks.y), unsigned(number / blocks.x / blocks.y)};
}

void Grid::spend(unsigned cost) {
  constexpr uint64_t patience = 1 << 22;
  if (cost == poll_cost && ++idle_ > patience) fault(Problem::launch_timeout, "waiting for a block that is not running");
  if ((turn_left_ -= cost) < 0) current_thread->block->give_way();
}

bool Grid::find_global(uintptr_t address, size_t size, Access kind) {
  for (const Range& range : reachable_) {
    if (range.contains(address, size)) {
      recent_ = range;
      return true;
    }
  }
  if (kind == Access::read && code_.image.contains(address, size)) return false;
  std::string what = std::string(kind == Access::read ? "a read" : "a write") + " of " + std::to_string(size) + " bytes";
  for (size_t i = 0; i < reachable_.size(); i++) {
    constexpr long near = 32 << 10;
    long offset = address - reachable_[i].start;
    if (reachable_[i].size > 0 && offset > -near && offset < long(reachable_[i].size) + near) {
      fault(Problem::illegal_address, what + " at offset " + std::to_string(offset) + " of argument " + std::to_string(i) +
                                          ", which has " + std::to_string(reachable_[i].size));
    }
  }
  fault(Problem::illegal_address, what + " far from any live allocation among its arguments");
}

void Grid::misaligned(size_t size) {
  fault(Problem::misaligned_address, "a misaligned access of " + std::to_string(size) + " bytes");
}

void Grid::record_fault(Problem problem, const std::string& what) {
  const Thread& thread = *current_thread;
  fault_ = {problem, name_ + ", block " + describe(thread.block->index) + ", thread " + describe(thread.index) + ": " + what};
}

void Grid::fault(Problem problem, const std::string& what) {
  record_fault(problem, what);
  current_thread->block->abandon();
}

}  // namespace heddle
