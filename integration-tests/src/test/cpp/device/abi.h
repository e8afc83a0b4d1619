// What a compiled kernel and the double know of each other. Kernels include no system header, so they build quickly.
#pragma once

struct HeddleIndex {
  unsigned x, y, z;
};

// An entry point, as the double finds it in the kernel's shared object.
struct HeddleEntry {
  struct Parameter {
    unsigned size, alignment;
    bool pointer;
  };
  const Parameter* parameters;
  unsigned count;
  void (*invoke)(const unsigned char* packed);
  void* (*touch_shared)();
};

#pragma GCC visibility push(default)
extern "C" {
// Constant for as long as a thread lives.
__attribute__((const)) HeddleIndex heddle_thread_index();
__attribute__((const)) HeddleIndex heddle_block_index();
__attribute__((const)) HeddleIndex heddle_block_size();
__attribute__((const)) HeddleIndex heddle_grid_size();
__attribute__((const)) unsigned heddle_lane();

// Each of these must be reached from one place in the code by all who take part.
// Returns how many threads passed a true predicate.
int heddle_barrier(int predicate);
// Returns the value of the source lane, or poison if that lane takes no part.
unsigned long long heddle_shuffle(unsigned long long mask, unsigned long long value, unsigned source);
unsigned long long heddle_ballot(unsigned long long mask, int predicate);

// Places where another block may get its turn.
void heddle_fence();
void heddle_atomic(const volatile void* address, unsigned size);
}
#pragma GCC visibility pop
