// A JVM agent that gives Java arrays what AddressSanitizer needs to guard them. It poisons the whole Java heap, and lifts
// the poison from an array's cells only while native code has it pinned. The JVM is not instrumented, and notices nothing.
// The heap must be one mapping, as it is under -XX:+UseSerialGC with -Xms equal to -Xmx.
#include <jvmti.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>

extern "C" void __asan_poison_memory_region(const volatile void* start, size_t bytes);
extern "C" void __asan_unpoison_memory_region(const volatile void* start, size_t bytes);

namespace {

struct ArrayType {
  const char* name;
  size_t cellBytes;
  jclass type;
};

struct Pinned {
  size_t bytes;
  int times;
};

ArrayType types[] = {{"[J", 8, {}}, {"[F", 4, {}}, {"[I", 4, {}}, {"[D", 8, {}},
                     {"[B", 1, {}}, {"[S", 2, {}}, {"[C", 2, {}}, {"[Z", 1, {}}};
jniNativeInterface original;
std::mutex lock;
// Never destroyed, as threads may outlive main.
auto& pinned = *new std::map<void*, Pinned>;

[[noreturn]] void fail(const char* why) {
  std::fprintf(stderr, "heap_guard: %s\n", why);
  std::abort();
}

size_t bytesOf(JNIEnv* env, jarray array) {
  for (const ArrayType& type : types) {
    if (env->IsInstanceOf(array, type.type)) return type.cellBytes * env->GetArrayLength(array);
  }
  fail("what is pinned is no primitive array");
}

void* JNICALL pin(JNIEnv* env, jarray array, jboolean* isCopy) {
  size_t bytes = bytesOf(env, array);
  void* cells = original.GetPrimitiveArrayCritical(env, array, isCopy);
  std::lock_guard guard(lock);
  if (pinned.try_emplace(cells, Pinned{bytes, 0}).first->second.times++ == 0) {
    __asan_unpoison_memory_region(cells, bytes);
  }
  return cells;
}

void JNICALL unpin(JNIEnv* env, jarray array, void* cells, jint mode) {
  {
    std::lock_guard guard(lock);
    auto entry = pinned.find(cells);
    if (entry != pinned.end() && --entry->second.times == 0) {
      __asan_poison_memory_region(cells, (entry->second.bytes + 7) / 8 * 8);
      pinned.erase(entry);
    }
  }
  original.ReleasePrimitiveArrayCritical(env, array, cells, mode);
}

void poisonMappingOf(void* cell) {
  FILE* maps = std::fopen("/proc/self/maps", "r");
  uintptr_t start, end, address = reinterpret_cast<uintptr_t>(cell);
  while (maps && std::fscanf(maps, "%lx-%lx%*[^\n]", &start, &end) == 2) {
    if (start <= address && address < end) {
      __asan_poison_memory_region(reinterpret_cast<void*>(start), end - start);
      std::fclose(maps);
      return;
    }
  }
  fail("the heap is not in /proc/self/maps");
}

void JNICALL start(jvmtiEnv* tool, JNIEnv* env, jthread) {
  for (ArrayType& type : types) type.type = static_cast<jclass>(env->NewGlobalRef(env->FindClass(type.name)));
  jarray probe = env->NewIntArray(1);
  void* cell = env->GetPrimitiveArrayCritical(probe, nullptr);
  poisonMappingOf(cell);
  env->ReleasePrimitiveArrayCritical(probe, cell, 0);

  jniNativeInterface* table;
  if (tool->GetJNIFunctionTable(&table) != JVMTI_ERROR_NONE) fail("cannot read JNI's functions");
  original = *table;
  table->GetPrimitiveArrayCritical = pin;
  table->ReleasePrimitiveArrayCritical = unpin;
  if (tool->SetJNIFunctionTable(table) != JVMTI_ERROR_NONE) fail("cannot replace JNI's functions");
}

}  // namespace

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char*, void*) {
  jvmtiEnv* tool;
  jvmtiEventCallbacks callbacks{};
  callbacks.VMInit = start;
  return vm->GetEnv(reinterpret_cast<void**>(&tool), JVMTI_VERSION_1_2) ||
         tool->SetEventCallbacks(&callbacks, sizeof callbacks) ||
         tool->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, nullptr);
}
