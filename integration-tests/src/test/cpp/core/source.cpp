#include "source.h"

#include <cctype>
#include <cstdlib>
#include <string_view>

#include "vendor.h"

namespace heddle {
namespace {

constexpr std::string_view c_linkage = "extern \"C\"";

// The name before a function's parameters, given the text up to its body.
std::string function_name(const std::string& header) {
  size_t at = header.rfind(')');
  if (at == std::string::npos) return "";
  for (int depth = 1; depth > 0 && at > 0;) {
    char c = header[--at];
    depth += (c == ')') - (c == '(');
  }
  size_t end = header.find_last_not_of(" \t\r\n", at - 1) + 1;
  size_t start = end;
  while (start > 0 && (std::isalnum(header[start - 1]) || header[start - 1] == '_')) start--;
  return header.substr(start, end - start);
}

// From __launch_bounds__(N, ...) or amdgpu_flat_work_group_size(M, N), where N is a literal.
unsigned thread_bound(const std::string& header) {
  size_t before = std::string::npos;
  if (size_t at = header.find("launch_bounds"); at != std::string::npos) before = header.find('(', at);
  if (size_t at = header.find("flat_work_group_size"); at != std::string::npos) before = header.find(',', at);
  int bound = before == std::string::npos ? 0 : std::atoi(header.c_str() + before + 1);
  return bound > 0 ? bound : vendor::max_threads_per_block;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

// Marks each "struct alignas(N) name {" as a vector type.
void mark_vectors(std::string& text) {
  constexpr std::string_view opening = "struct alignas(";
  for (size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at + 1)) {
    size_t body = text.find('{', at), name = text.rfind(')', body) + 1;
    text.insert(body + 1, " HEDDLE_WHOLE_STORES(" + text.substr(name, body - name) + ")");
  }
}

}  // namespace

Source::Source(std::string text) : text_(std::move(text)) {
  for (size_t at = text_.find(c_linkage); at != std::string::npos; at = text_.find(c_linkage, at + 1)) {
    size_t end = text_.find_first_of("{;", at);
    if (end == std::string::npos || text_[end] == ';') continue;
    std::string header = text_.substr(at, end - at);
    std::string name = function_name(header);
    if (!name.empty()) entries_.push_back({name, thread_bound(header), at});
  }
}

std::string Source::unit(const Entry& entry) const {
  std::string unit = text_;
  for (const Entry& each : entries_) unit.replace(each.linkage_at, c_linkage.size(), "static    ");
  // g++ would ignore clang's attribute, and give every thread an array of its own.
  replace_all(unit, "__attribute__((shared))", "HEDDLE_SHARED");
  mark_vectors(unit);
  return unit + "\nHEDDLE_EXPORT(" + entry.name + ")\n";
}

}  // namespace heddle
