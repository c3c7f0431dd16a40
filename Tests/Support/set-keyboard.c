// Usage: set-keyboard off | debian | show
// Turns the first virtual terminal's keyboard off, as a compositor does; or binds Caps Lock as Debian's
// keymaps do; or prints that terminal's keyboard mode and its lock flags.
#include <fcntl.h>
#include <linux/input.h>
#include <linux/kd.h>
#include <linux/keyboard.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

int main(int count, char **arguments) {
  int terminal = open("/dev/tty1", O_RDWR | O_NOCTTY), mode = -1, failed = count < 2;
  char flags = 0;
  if (strcmp(arguments[1], "off") == 0) return ioctl(terminal, KDSKBMODE, K_OFF) != 0;
  if (strcmp(arguments[1], "debian") == 0) {
    for (int locked = 0; locked < 2; locked++) {
      struct kbentry entry = {locked << KG_CTRLL, KEY_CAPSLOCK, K_CTRLLLOCK};
      failed |= ioctl(terminal, KDSKBENT, &entry) != 0;
    }
    return failed;
  }
  failed |= ioctl(terminal, KDGKBMODE, &mode) != 0 || ioctl(terminal, KDGKBLED, &flags) != 0;
  printf("%d %d\n", mode, flags);
  return failed;
}
