#pragma once
#include <fstream>
#include <sstream>
#include <string>

namespace heddle {

// Empty if the file cannot be read.
inline std::string read_file(const std::string& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

}  // namespace heddle
