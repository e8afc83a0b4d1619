// Stacks and the switch between them. A switch through ucontext makes a system call, and is 30 times slower.
#pragma once
#include "memory.h"

namespace heddle {

// Saves the caller's state in *from and continues what `to` holds.
extern "C" void heddle_switch(void** from, void* to);

namespace fiber {

Range take_stack();
void give_back(Range stack);

// A state that, when switched to, calls a function which never returns.
void* prepare(Range stack, void (*function)());

}  // namespace fiber
}  // namespace heddle
