// A Weston module that adds a seat with no devices. The kiosk shell shows nothing without one,
// and the headless backend has none.
#include <stdlib.h>

void weston_seat_init(void *seat, void *compositor, const char *name);

int wet_module_init(void *compositor, int *count, char **arguments) {
  // Its structure is not in a public header; this is far more than it needs.
  weston_seat_init(calloc(1, 16384), compositor, "test");
  return 0;
}
