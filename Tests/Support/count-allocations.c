// Preloaded, it prints at exit how often the program itself, not a library, asked for memory.
#define _GNU_SOURCE
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static unsigned long count;

// The program is the first object listed.
static int holds(struct dl_phdr_info *program, size_t size, void *address) {
  for (int index = 0; index < program->dlpi_phnum; index++) {
    const ElfW(Phdr) *part = &program->dlpi_phdr[index];
    if ((size_t)address - program->dlpi_addr - part->p_vaddr < part->p_memsz) return 1;
  }
  return -1;
}

void *malloc(size_t size) {
  count += dl_iterate_phdr(holds, __builtin_return_address(0)) == 1;
  return __libc_malloc(size);
}

int posix_memalign(void **result, size_t alignment, size_t size) {
  count += dl_iterate_phdr(holds, __builtin_return_address(0)) == 1;
  return (*result = __libc_memalign(alignment, size)) ? 0 : 12;
}

// vitrine leaves through _exit, which runs no destructors.
void _exit(int status) {
  fprintf(stderr, "%lu\n", count);
  _Exit(status);
}
