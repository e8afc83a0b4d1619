// Traces what a program loads, a binary that the double cannot execute, back to its source.
#pragma once
#include <string>
#include <string_view>

namespace heddle {

// The stand-ins for NVRTC and hiprtc return the source itself, after this line.
constexpr std::string_view source_image_marker = "// Heddle double: source\n";

std::string source_of_image(const void* image);

}  // namespace heddle
