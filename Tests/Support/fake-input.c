// Usage: fake-input touch
//        fake-input buttons CODE...
// Makes a touchscreen of 1000x1000 units, or some buttons, through uinput. It passes on each
// "TYPE CODE VALUE" from stdin as an event, and removes the device at the end of stdin.
#include <fcntl.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void add_axis(int device, int code, int minimum, int maximum) {
  struct uinput_abs_setup axis = {.code = code, .absinfo = {.minimum = minimum, .maximum = maximum}};
  ioctl(device, UI_SET_ABSBIT, code);
  ioctl(device, UI_ABS_SETUP, &axis);
}

int main(int count, char **arguments) {
  int device = open("/dev/uinput", O_WRONLY);
  ioctl(device, UI_SET_EVBIT, EV_KEY);
  for (int index = 2; index < count; index++) ioctl(device, UI_SET_KEYBIT, atoi(arguments[index]));
  if (strcmp(arguments[1], "touch") == 0) {
    ioctl(device, UI_SET_PROPBIT, INPUT_PROP_DIRECT);
    ioctl(device, UI_SET_EVBIT, EV_ABS);
    add_axis(device, ABS_MT_SLOT, 0, 4);
    add_axis(device, ABS_MT_TRACKING_ID, 0, 65535);
    // Real panels seldom count from 0.
    add_axis(device, ABS_MT_POSITION_X, 200, 1200);
    add_axis(device, ABS_MT_POSITION_Y, 200, 1200);
  }
  struct uinput_setup setup = {.id = {.bustype = BUS_HOST}, .name = "fake"};
  if (ioctl(device, UI_DEV_SETUP, &setup) || ioctl(device, UI_DEV_CREATE)) return 1;
  struct input_event event = {0};
  while (scanf("%hu %hu %d", &event.type, &event.code, &event.value) == 3) {
    if (write(device, &event, sizeof event) < 0) return 1;
  }
}
