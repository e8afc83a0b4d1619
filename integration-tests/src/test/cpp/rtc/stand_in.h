// A run-time compiler that returns the source as its binary, so that classes built by plain javac run on a double.
#pragma once
#include <cstring>
#include <string>

#include "../core/image.h"

#define RTC_API extern "C" __attribute__((visibility("default")))

struct Program {
  std::string image;

  explicit Program(const char* source) : image(std::string(heddle::source_image_marker) + source) {}

  int size(size_t* bytes) const {
    *bytes = image.size();
    return 0;
  }

  int copy_to(char* target) const {
    std::memcpy(target, image.data(), image.size());
    return 0;
  }
};
