#include "image.h"

#include <elf.h>
#include <ftw.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "files.h"
#include "settings.h"
#include "source.h"
#include "vendor.h"

namespace heddle {
namespace {

auto& files_by_size = *new std::multimap<size_t, std::string>;

void index_files() {
  files_by_size.clear();
  std::istringstream roots(setting("PATH"));
  for (std::string root; std::getline(roots, root, ':');) {
    auto visit = [](const char* path, const struct stat* status, int type) {
      if (type == FTW_F) files_by_size.emplace(status->st_size, path);
      return 0;
    };
    ftw(root.c_str(), visit, 16);
  }
}

// A module is loaded by its address alone, so its size has to come from its format.
size_t image_size(const char* image) {
  if (std::strncmp(image, ELFMAG, SELFMAG) == 0) {
    Elf64_Ehdr header;
    std::memcpy(&header, image, sizeof header);
    return std::max(header.e_shoff + header.e_shnum * header.e_shentsize, header.e_phoff + header.e_phnum * header.e_phentsize);
  }
  constexpr std::string_view bundle = "__CLANG_OFFLOAD_BUNDLE__";
  if (std::strncmp(image, bundle.data(), bundle.size()) != 0) return std::strlen(image);
  struct {
    uint64_t offset, size, name_size;
  } part;
  uint64_t parts, end = 0;
  std::memcpy(&parts, image + bundle.size(), sizeof parts);
  for (const char* at = image + bundle.size() + sizeof parts; parts-- > 0; at += sizeof part + part.name_size) {
    std::memcpy(&part, at, sizeof part);
    end = std::max(end, part.offset + part.size);
  }
  return end;
}

// The source beside a file with the binary's bytes: heat.cu for heat.1f3a.sm_90.cubin.
std::string source_beside(std::string_view binary) {
  // PTX may be stored with the zero that ends it.
  for (auto file = files_by_size.lower_bound(binary.size()); file != files_by_size.upper_bound(binary.size() + 1); ++file) {
    std::string path = file->second;
    if (read_file(path).compare(0, binary.size(), binary) != 0) continue;
    while (path.rfind('.') != std::string::npos && path.rfind('.') > path.rfind('/')) {
      path.erase(path.rfind('.'));
      if (std::string source = read_file(path + vendor::source_suffix); !source.empty()) return source;
    }
  }
  return "";
}

// For a binary that was compiled at run time: the one source whose entry points it has.
std::string source_by_entries(std::string_view binary) {
  std::set<std::string> matches;
  for (const auto& [size, path] : files_by_size) {
    if (!path.ends_with(vendor::source_suffix)) continue;
    std::string text = read_file(path);
    Source source(text);
    auto in_binary = [&](const Source::Entry& entry) { return binary.find(entry.name + '\0') != std::string::npos; };
    if (!source.entries().empty() && std::ranges::all_of(source.entries(), in_binary)) matches.insert(text);
  }
  require(matches.size() == 1, Problem::invalid_image, "no single source in the directories given to emulate belongs to this binary");
  return *matches.begin();
}

}  // namespace

std::string source_of_image(const void* image) {
  require(image, Problem::invalid_value, "a null image");
  std::string_view binary(static_cast<const char*>(image), image_size(static_cast<const char*>(image)));
  if (binary.starts_with(source_image_marker)) return std::string(binary.substr(source_image_marker.size()));
  vendor::check_target(binary);
  std::string source = source_beside(binary);
  if (source.empty()) {
    index_files();
    source = source_beside(binary);
  }
  return source.empty() ? source_by_entries(binary) : source;
}

}  // namespace heddle
