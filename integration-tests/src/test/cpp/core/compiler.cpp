#include "compiler.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <vector>

#include "files.h"
#include "sanitizer.h"
#include "settings.h"
#include "vendor.h"

namespace heddle {
namespace {

// -Og builds quickly, keeps a vector access in one piece, and duplicates no code, so a barrier has one address.
constexpr const char* common_flags =
    "-std=c++17 -Og -w -pipe -fPIC -shared -nostdlib -fvisibility=hidden -fno-exceptions -fno-rtti "
    "-fno-asynchronous-unwind-tables -fno-threadsafe-statics -fno-strict-aliasing -fno-math-errno -ffp-contract=off "
    "-fstack-clash-protection";

// ThreadSanitizer's instrumentation reports each access to hooks.cpp. Its library is not involved.
constexpr const char* hook_flags =
    "-fsanitize=thread,bounds,integer-divide-by-zero --param=tsan-distinguish-volatile=1 "
    "--param=tsan-instrument-func-entry-exit=0";

constexpr const char* sanitizer_flags =
    "-g1 -fsanitize=address,bounds,integer-divide-by-zero,alignment,signed-integer-overflow,shift-exponent,"
    "float-cast-overflow";

std::string fnv128(const std::string& text) {
  using Wide = unsigned __int128;
  Wide hash = Wide(0x6C62272E07BB0142) << 64 | 0x62B821756295C58D;
  for (unsigned char c : text) hash = (hash ^ c) * ((Wide(1) << 88) + 0x13B);
  char hex[33];
  std::snprintf(hex, sizeof hex, "%016lx%016lx", uint64_t(hash >> 64), uint64_t(hash));
  return hex;
}

bool run_program(const std::vector<std::string>& command) {
  std::vector<char*> arguments, environment;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  for (char** variable = environ; *variable; variable++) {
    if (!std::string_view(*variable).starts_with("LD_PRELOAD=")) environment.push_back(*variable);
  }
  arguments.push_back(nullptr);
  environment.push_back(nullptr);
  pid_t child;
  int status = -1;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environment.data()) != 0) return false;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0;
}

class FileLock {
 public:
  explicit FileLock(const std::string& path) : file_(open(path.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
    while (flock(file_, LOCK_EX) < 0 && errno == EINTR) {
    }
  }
  ~FileLock() { close(file_); }

 private:
  int file_;
};

// The processes of a job want a kernel at the same time, so one builds it and the others wait. It gets its name only when whole.
void build(const std::string& unit, const std::string& flags, const std::string& library) {
  FileLock lock(library + ".lock");
  if (access(library.c_str(), R_OK) == 0) return;
  std::string stem = library + "." + std::to_string(getpid());
  std::string source = stem + ".cpp";
  std::ofstream(source) << unit;
  std::vector<std::string> command = {"g++"};
  std::istringstream words(flags);
  for (std::string word; words >> word;) command.push_back(word);
  command.insert(command.end(), {"-include", setting("HEADERS") + "/" + vendor::name + ".h", source, "-lgcc", "-o", stem});
  if (!run_program(command) || std::rename(stem.c_str(), library.c_str()) != 0) {
    throw Error{Problem::invalid_image, "g++ cannot compile " + source};
  }
  std::remove(source.c_str());
}

int measure(dl_phdr_info* object, size_t, void* data) {
  Code& code = *static_cast<Code*>(data);
  if (object->dlpi_addr != code.image.start) return 0;
  for (const auto& segment : std::vector(object->dlpi_phdr, object->dlpi_phdr + object->dlpi_phnum)) {
    if (segment.p_type == PT_TLS) code.shared_bytes = segment.p_memsz;
    if (segment.p_type == PT_LOAD) code.image.size = std::max<size_t>(code.image.size, segment.p_vaddr + segment.p_memsz);
  }
  return 1;
}

Code load(const std::string& path) {
  // A kernel finds the double's functions in the global scope, wherever the program loaded the double.
  Dl_info self;
  dladdr(reinterpret_cast<void*>(&load), &self);
  dlopen(self.dli_fname, RTLD_NOLOAD | RTLD_LAZY | RTLD_GLOBAL);
  void* library = dlopen(path.c_str(), RTLD_NOW);
  if (!library) throw Error{Problem::invalid_image, dlerror()};
  link_map* map;
  dlinfo(library, RTLD_DI_LINKMAP, &map);
  Code code{static_cast<const HeddleEntry*>(dlsym(library, "heddle_export")), library, {map->l_addr, 0}, 0};
  dl_iterate_phdr(measure, &code);
  return code;
}

}  // namespace

Range Code::shared() const {
  entry->touch_shared();
  void* start;
  dlinfo(library, RTLD_DI_TLS_DATA, &start);
  return {reinterpret_cast<uintptr_t>(start), shared_bytes};
}

const Code& compile(const std::string& unit) {
  static auto& loaded = *new std::map<std::string, Code>;
  require(!setting("KERNELS").empty(), Problem::invalid_image, "the double runs only under scripts/emulate");
  std::string flags = std::string(common_flags) + " " + (sanitizer::active() ? sanitizer_flags : hook_flags);
  std::string library = setting("KERNELS") + "/" + fnv128(vendor::name + flags + unit) + ".so";
  if (!loaded.contains(library)) {
    build(unit, flags, library);
    loaded.emplace(library, load(library));
  }
  return loaded.at(library);
}

}  // namespace heddle
