// A Weston module that adds a seat, because the headless backend has none and the kiosk shell shows
// nothing without one. If there is a FIFO named `input` in the current folder, the seat gets a German
// keyboard, a pointer and a touchscreen, and these lines in the FIFO work them:
//
//     key CODE STATE      click X Y      tap X Y
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Weston has no public header for most of these.
struct compositor {
  void *destroy_signal[2];
  void *display;
};
void weston_seat_init(void *seat, void *compositor, const char *name);
int weston_seat_init_keyboard(void *seat, void *keymap);
void weston_seat_init_pointer(void *seat);
void weston_seat_init_touch(void *seat);
void *weston_seat_get_touch(void *seat);
void *weston_touch_create_touch_device(void *touch, const char *path, void *data, const void *calls);
void notify_key(void *seat, const struct timespec *time, unsigned key, int state, int update);
void notify_motion_absolute(void *seat, const struct timespec *time, double x, double y);
void notify_button(void *seat, const struct timespec *time, int button, int state);
void notify_touch_normalized(void *device, const struct timespec *time, int id, double x, double y,
                             const void *normalized, int kind);
void *xkb_context_new(int flags);
void *xkb_keymap_new_from_names(void *context, const char *const names[5], int flags);
void *wl_display_get_event_loop(void *display);
void *wl_event_loop_add_fd(void *loop, int fd, unsigned mask, int (*call)(int, unsigned, void *),
                           void *data);

enum { left_button = 0x110, touch_down = 0, touch_up = 1, readable = 1 };

static void *seat, *touchscreen;

static int obey(int fifo, unsigned mask, void *data) {
  char text[4096] = "", word[8];
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  if (read(fifo, text, sizeof text - 1) < 0) return 0;
  int first, second, length;
  for (char *at = text; sscanf(at, "%7s %d %d%n", word, &first, &second, &length) == 3; at += length) {
    if (strcmp(word, "key") == 0) {
      notify_key(seat, &now, first, second, 0);
    } else if (strcmp(word, "click") == 0) {
      notify_motion_absolute(seat, &now, first, second);
      notify_button(seat, &now, left_button, 1);
      notify_button(seat, &now, left_button, 0);
    } else {
      notify_touch_normalized(touchscreen, &now, 0, first, second, NULL, touch_down);
      notify_touch_normalized(touchscreen, &now, 0, 0, 0, NULL, touch_up);
    }
  }
  return 0;
}

int wet_module_init(struct compositor *compositor, int *count, char **arguments) {
  // This is far more than the structure needs.
  seat = calloc(1, 16384);
  weston_seat_init(seat, compositor, "test");
  int fifo = open("input", O_RDWR);
  if (fifo < 0) return 0;
  const char *const german[5] = {"evdev", "pc105", "de", "", ""};
  weston_seat_init_keyboard(seat, xkb_keymap_new_from_names(xkb_context_new(0), german, 0));
  weston_seat_init_pointer(seat);
  weston_seat_init_touch(seat);
  touchscreen = weston_touch_create_touch_device(weston_seat_get_touch(seat), "fake", NULL, NULL);
  wl_event_loop_add_fd(wl_display_get_event_loop(compositor->display), fifo, readable, obey, NULL);
  return 0;
}
