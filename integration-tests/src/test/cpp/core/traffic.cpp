#include "traffic.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include "settings.h"
#include "vendor.h"

namespace heddle {

constexpr size_t sector_bytes = 32;

static bool traffic_asked;
static auto& traffic_log = *new std::string;

bool Traffic::wanted() { return traffic_asked || !setting("TRAFFIC").empty(); }

std::string Traffic::take_log() {
  traffic_asked = true;
  return std::exchange(traffic_log, "");
}

std::string Traffic::stop() {
  traffic_asked = false;
  return std::exchange(traffic_log, "");
}

void Traffic::add(const Thread& thread, uintptr_t address, size_t size, Access kind, const void* site) {
  Counts& counts = counts_[int(kind)];
  counts.bytes += size;
  Instruction& instruction = open_[thread.block][{site, thread.number / vendor::warp_width}];
  unsigned run = instruction.runs[thread.number % vendor::warp_width]++;
  if (run == instruction.sectors.size()) {
    instruction.sectors.emplace_back();
    counts.requests++;
  }
  std::vector<uintptr_t>& sectors = instruction.sectors[run];
  for (uintptr_t sector = address / sector_bytes; sector <= (address + size - 1) / sector_bytes; sector++) {
    if (std::find(sectors.begin(), sectors.end(), sector) != sectors.end()) continue;
    sectors.push_back(sector);
    counts.sectors++;
  }
}

void Traffic::log(const std::string& function, uint64_t blocks, unsigned threads) const {
  std::string line = function + " " + std::to_string(blocks) + " " + std::to_string(threads);
  for (const Counts& counts : counts_) {
    for (uint64_t count : {counts.bytes, counts.sectors, counts.requests}) line += " " + std::to_string(count);
  }
  if (traffic_asked) traffic_log += line + "\n";
  if (!setting("TRAFFIC").empty()) std::ofstream(setting("TRAFFIC"), std::ios::app) << line + "\n";
}

}  // namespace heddle
