#include "settings.h"

#include <cstdlib>
#include <map>

namespace heddle {

static auto& overrides = *new std::map<std::string, std::string>;

std::string setting(const std::string& name, const std::string& fallback) {
  auto found = overrides.find(name);
  if (found != overrides.end() && !found->second.empty()) return found->second;
  const char* value = std::getenv(("HEDDLE_EMULATE_" + name).c_str());
  return value && *value ? value : fallback;
}

long long number_setting(const std::string& name, long long fallback) {
  std::string value = setting(name);
  return value.empty() ? fallback : std::atoll(value.c_str());
}

void set_setting(const std::string& name, const std::string& value) { overrides[name] = value; }

}  // namespace heddle
