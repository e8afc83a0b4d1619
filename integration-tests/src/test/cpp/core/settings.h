// How the double behaves. A setting NAME comes from the variable HEDDLE_EMULATE_NAME unless a test has set it.
#pragma once
#include <string>

namespace heddle {

std::string setting(const std::string& name, const std::string& fallback = "");
long long number_setting(const std::string& name, long long fallback);

// An empty value gives the setting back to the environment.
void set_setting(const std::string& name, const std::string& value);

}  // namespace heddle
