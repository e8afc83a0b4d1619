// Entries that exercise the bridge apart from the compiler. BridgeTest names them by position.
typedef struct Host { void (*pause)(struct Host *); } Host;
typedef void (*Entry)(const long long *arguments, void **memories, Host *host);

// Arguments: a memory, a cell of it, and what to add to that cell.
static void add(const long long *arguments, void **memories, Host *host) {
  ((int *)memories[arguments[0]])[arguments[1]] += arguments[2];
}

static void fail(const long long *arguments, void **memories, Host *host) { *(long long *)memories[0] = arguments[0]; }

// Sets cell 0 of memory 1, and pauses until another thread sets cell 1. Cell 2 then says whether the memory has moved.
static void await(const long long *arguments, void **memories, Host *host) {
  void *before = memories[1];
  ((volatile int *)memories[1])[0] = 1;
  while (!((volatile int *)memories[1])[1]) {
    host->pause(host);
  }
  ((int *)memories[1])[2] = memories[1] != before;
}

// Writes the low bits of memory 1's address to its cell 0.
static void locate(const long long *arguments, void **memories, Host *host) {
  *(int *)memories[1] = (unsigned long long)memories[1] % 4096;
}

__attribute__((visibility("default"))) long long Java_dev_heddle_runtime_cpu_binary_Library_entry(
    void *env, void *type, int number) {
  static const Entry entries[] = {add, fail, await, locate};
  return (long long)entries[number];
}
