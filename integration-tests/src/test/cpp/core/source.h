// A kernel's source text, and the little that the double reads from it without a compiler.
#pragma once
#include <string>
#include <vector>

namespace heddle {

class Source {
 public:
  struct Entry {
    std::string name;
    unsigned max_threads;
    size_t linkage_at;
  };

  explicit Source(std::string text);

  // The functions that are defined with C linkage.
  const std::vector<Entry>& entries() const { return entries_; }

  // A translation unit from which g++ generates code for this entry alone.
  std::string unit(const Entry& entry) const;

 private:
  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace heddle
