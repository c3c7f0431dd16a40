// glibc's gmtime_r brings in all of sscanf, 30 kB, to read the rules of a time zone. The program
// tells the time only in UTC, and has no other use for it but libjpeg's variable JPEGMEM.
#include <stdio.h>

int sscanf(const char *restrict, const char *restrict, ...) { return 0; }
