#include "fiber.h"

#include <sys/mman.h>

#include <vector>

#include "error.h"
#include "sanitizer.h"

#ifndef __x86_64__
#error "The doubles switch stacks in x86-64 assembly"
#endif

asm(R"(
  .pushsection .text
  .globl heddle_switch
  .hidden heddle_switch
heddle_switch:
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  pop %rax
  jmp *%rax
  .popsection
)");

namespace heddle::fiber {

constexpr size_t stack_bytes = 512 << 10;
constexpr size_t page = 4096;
constexpr int saved_registers = 6;

static auto& spare_stacks = *new std::vector<Range>;

Range take_stack() {
  if (!spare_stacks.empty()) {
    Range stack = spare_stacks.back();
    spare_stacks.pop_back();
    return stack;
  }
  void* memory = mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  require(memory != MAP_FAILED, Problem::launch_failed, "the host has no room for a thread's stack");
  mprotect(memory, page, PROT_NONE);
  sanitizer::allow(memory, stack_bytes);
  // Tops at different offsets fall into different sets of the cache.
  static size_t made = 0;
  return {reinterpret_cast<uintptr_t>(memory) + page, stack_bytes - page - made++ % 256 * 320};
}

void give_back(Range stack) { spare_stacks.push_back(stack); }

void* prepare(Range stack, void (*function)()) {
  void** top = reinterpret_cast<void**>(stack.start + stack.size);
  top[-1] = nullptr;  // stands for a return address, which keeps the stack's alignment
  top[-2] = reinterpret_cast<void*>(function);
  return top - 2 - saved_registers;
}

}  // namespace heddle::fiber
