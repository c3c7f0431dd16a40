// scripts/release links this into the program `counting`, which prints at its exit how often the Swift
// code asked for memory. Embedded Swift does that with posix_memalign, and the libraries do not.
#include <stdio.h>
#include <stdlib.h>

int __real_posix_memalign(void **result, size_t alignment, size_t size);
void __real__exit(int status);

static unsigned long count;

int __wrap_posix_memalign(void **result, size_t alignment, size_t size) {
  count++;
  return __real_posix_memalign(result, alignment, size);
}

// vitrine leaves through _exit, which runs no destructors.
void __wrap__exit(int status) {
  fprintf(stderr, "%lu\n", count);
  __real__exit(status);
}
