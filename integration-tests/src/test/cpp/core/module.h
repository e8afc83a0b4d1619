// A loaded module and its functions. A function is compiled when it is first launched.
#pragma once
#include <memory>

#include "compiler.h"
#include "source.h"

namespace heddle {

class Module {
 public:
  explicit Module(const void* image);

  const Source& source() const { return source_; }
  bool loaded() const { return loaded_; }
  void unload() { loaded_ = false; }

 private:
  Source source_;
  bool loaded_ = true;
};

class Function {
 public:
  Function(std::shared_ptr<Module> module, const char* name);

  const Source::Entry& entry() const;
  const Code& code();
  int resident_blocks(int threads) const;

 private:
  std::shared_ptr<Module> module_;
  const Source::Entry* entry_ = nullptr;
  const Code* code_ = nullptr;
};

}  // namespace heddle
