// Usage: find-in-memory PID <TEXT
// Prints how often the line on stdin occurs in the memory of that process. It fails if it can read
// none of that memory.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int count, char **arguments) {
  char text[256], path[64], line[512];
  if (count != 2 || scanf("%255s", text) != 1) return 2;
  snprintf(path, sizeof path, "/proc/%s/maps", arguments[1]);
  FILE *maps = fopen(path, "r");
  snprintf(path, sizeof path, "/proc/%s/mem", arguments[1]);
  int memory = open(path, O_RDONLY);
  long found = 0, searched = 0;
  while (maps && fgets(line, sizeof line, maps)) {
    unsigned long start, end;
    char rights[5];
    if (sscanf(line, "%lx-%lx %4s", &start, &end, rights) != 3 || rights[1] != 'w') continue;
    char *bytes = malloc(end - start);
    long size = pread(memory, bytes, end - start, start);
    for (char *at = bytes; size > 0 && (at = memmem(at, bytes + size - at, text, strlen(text))); at++) {
      found++;
    }
    if (size > 0) searched += size;
    free(bytes);
  }
  printf("%ld\n", found);
  return searched == 0;
}
