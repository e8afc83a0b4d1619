#include "module.h"

#include <algorithm>

#include "image.h"
#include "vendor.h"

namespace heddle {

Module::Module(const void* image) : source_(source_of_image(image)) {}

Function::Function(std::shared_ptr<Module> module, const char* name) : module_(std::move(module)) {
  for (const Source::Entry& each : module_->source().entries()) {
    if (each.name == name) entry_ = &each;
  }
  if (!entry_) throw Error{Problem::not_found, std::string("the module has no function ") + name};
}

const Source::Entry& Function::entry() const {
  require(module_->loaded(), Problem::invalid_handle, "a function of a module that has been unloaded");
  return *entry_;
}

const Code& Function::code() {
  const Source::Entry& own = entry();
  if (!code_) code_ = &compile(module_->source().unit(own));
  return *code_;
}

int Function::resident_blocks(int threads) const {
  require(threads > 0, Problem::invalid_value, "a block of no threads");
  return unsigned(threads) > entry().max_threads ? 0 : std::min(32, 2048 / threads);
}

}  // namespace heddle
