#include "call.h"

#include <cstdio>
#include <map>
#include <mutex>
#include <sstream>
#include <utility>

#include "context.h"
#include "settings.h"
#include "traffic.h"
#include "vendor.h"

namespace heddle {
namespace {

std::mutex driver_lock;

struct Injection {
  std::string call;
  long remaining = 0;
  int code = 0;

  static Injection read() {
    Injection injection;
    char name[128];
    if (std::sscanf(setting("FAIL").c_str(), "%127[^:]:%ld:%d", name, &injection.remaining, &injection.code) == 3) {
      injection.call = name;
    }
    return injection;
  }
};

// Never destroyed: other threads may still call while the process exits.
struct Record {
  Injection injection = Injection::read();
  std::map<std::string_view, long> calls;
  std::string reason;
};

Record& record() {
  static Record& the = *new Record;
  return the;
}

std::string control(const std::string& command) {
  std::istringstream words(command);
  std::string verb, name, value;
  words >> verb >> name >> value;
  if (verb == "set") {
    set_setting(name, value);
    if (name == "FAIL") record().injection = Injection::read();
    return "";
  }
  if (verb == "calls") {
    std::string lines;
    for (const auto& [called, count] : std::exchange(record().calls, {})) {
      lines.append(called).append(" " + std::to_string(count) + "\n");
    }
    return lines;
  }
  if (verb == "traffic") return Traffic::take_log();
  if (verb == "stop-traffic") return Traffic::stop();
  if (verb == "live") return std::to_string(Context::live_objects());
  if (verb == "recover") {
    Context::recover_all();
    return "";
  }
  if (verb == "reason") return record().reason;
  return "unknown command " + verb;
}

}  // namespace

int call(const char* name, const std::function<void()>& body) {
  std::lock_guard guard(driver_lock);
  Record& seen = record();
  seen.calls[name]++;
  if (seen.injection.call == name && --seen.injection.remaining == 0) return seen.injection.code;
  try {
    body();
    return 0;
  } catch (const Error& error) {
    bool ordinary = error.problem == Problem::out_of_memory || error.problem == Problem::no_device;
    if (std::exchange(seen.reason, error.reason) != error.reason && !ordinary && setting("QUIET").empty()) {
      std::fprintf(stderr, "%s double: %s: %s\n", vendor::name, name, error.reason.c_str());
    }
    return vendor::code(error.problem);
  }
}

}  // namespace heddle

const char* heddle_double_control(const char* command) {
  static thread_local std::string answer;
  std::lock_guard guard(heddle::driver_lock);
  answer = heddle::control(command);
  return answer.c_str();
}
