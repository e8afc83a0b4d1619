// What can go wrong, in terms that both vendors have a code for.
#pragma once
#include <string>

namespace heddle {

enum class Problem {
  invalid_value,
  out_of_memory,
  not_initialized,
  no_device,
  invalid_device,
  invalid_image,
  invalid_context,
  no_binary,
  unsupported_ptx,
  invalid_handle,
  not_found,
  // The rest are a kernel's faults, which leave its context unusable.
  illegal_address,
  misaligned_address,
  launch_timeout,
  launch_failed,
};

struct Error {
  Problem problem;
  std::string reason;
};

inline void require(bool condition, Problem problem, const char* reason) {
  if (!condition) throw Error{problem, reason};
}

}  // namespace heddle
