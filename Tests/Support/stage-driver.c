// Stages what the drivers of real boards do, on top of a driver that QEMU has. It is loaded with
// LD_PRELOAD, and sits between libdrm and the kernel. These variables say what to stage:
//
//   DRIVER=name     The card's driver has this name.
//   MEMORY=bytes    No larger buffer can be had.
//   WIDEST=pixels   A wider mode is refused.
//   LATE=1          That refusal does not come in a test, but only in a real commit.
//   NO_FLIPS=1      Atomic flips are refused. With 2, legacy flips are refused too.
//   NO_EVENTS=1     An atomic flip's event never comes.
//   OLD_KERNEL=1    The calls and fields that Linux 4.9 lacks are missing, and master cannot be dropped.
//   UNKNOWN=n       The state of the connector Virtual-n is unknown.
//   FB_NAME=name    Every framebuffer device has this name.
//
// Each call that a test may want to count is noted as one line in the file /tmp/calls.
#define _GNU_SOURCE
#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/fb.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { connection_unknown = 3 };

static unsigned width_of_last_buffer;
static int flipped_card = -1;

static long number(const char *name) { return getenv(name) ? strtol(getenv(name), NULL, 10) : 0; }

static void note(const char *call) {
  int file = open("/tmp/calls", O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
  dprintf(file, "%s\n", call);
  close(file);
}

static int is_too_wide(void) { return getenv("WIDEST") && width_of_last_buffer > number("WIDEST"); }

// Returns the error with which the call is to fail, or 0.
static int refusal(int file, unsigned request, void *argument) {
  switch (request) {
  case DRM_IOCTL_MODE_CREATE_DUMB: {
    struct drm_mode_create_dumb *buffer = argument;
    long bytes = (long)buffer->width * buffer->height * buffer->bpp / 8;
    width_of_last_buffer = buffer->width;
    return getenv("MEMORY") && bytes > number("MEMORY") ? ENOMEM : 0;
  }
  case DRM_IOCTL_MODE_ATOMIC: {
    struct drm_mode_atomic *commit = argument;
    if (commit->flags & DRM_MODE_ATOMIC_TEST_ONLY) return is_too_wide() && !number("LATE") ? EINVAL : 0;
    if (!(commit->flags & DRM_MODE_PAGE_FLIP_EVENT)) return is_too_wide() ? EINVAL : 0;
    if (number("NO_FLIPS")) return EINVAL;
    if (number("NO_EVENTS")) commit->flags &= ~DRM_MODE_PAGE_FLIP_EVENT;
    flipped_card = file;
    note("atomic flip");
    return 0;
  }
  case DRM_IOCTL_MODE_SETCRTC:
    if (((struct drm_mode_crtc *)argument)->mode_valid) return is_too_wide() ? EINVAL : 0;
    note("power off");
    return 0;
  case DRM_IOCTL_MODE_PAGE_FLIP:
    if (number("NO_FLIPS") == 2) return EINVAL;
    flipped_card = file;
    note("legacy flip");
    return 0;
  case DRM_IOCTL_DROP_MASTER: return number("OLD_KERNEL") ? EACCES : 0;
  case DRM_IOCTL_CRTC_GET_SEQUENCE:
  case DRM_IOCTL_MODE_GETFB2: return number("OLD_KERNEL") ? EINVAL : 0;
  case FBIOPAN_DISPLAY: note("pan"); return 0;
  default: return 0;
  }
}

static void amend(unsigned request, void *argument) {
  if (request == DRM_IOCTL_VERSION && getenv("DRIVER")) {
    struct drm_version *version = argument;
    version->name_len = strlen(getenv("DRIVER"));
    if (version->name) memcpy(version->name, getenv("DRIVER"), version->name_len);
  }
  if (request == DRM_IOCTL_MODE_GETCONNECTOR && getenv("UNKNOWN")) {
    struct drm_mode_get_connector *connector = argument;
    if (connector->connector_type_id == number("UNKNOWN")) connector->connection = connection_unknown;
  }
  if (request == FBIOGET_FSCREENINFO && getenv("FB_NAME")) {
    struct fb_fix_screeninfo *fixed = argument;
    snprintf(fixed->id, sizeof fixed->id, "%s", getenv("FB_NAME"));
  }
}

int ioctl(int file, unsigned long request, ...) {
  va_list rest;
  va_start(rest, request);
  void *argument = va_arg(rest, void *);
  va_end(rest);
  int error = refusal(file, request, argument);
  if (error) {
    errno = error;
    return -1;
  }
  int result = syscall(SYS_ioctl, file, request, argument);
  if (result == 0) amend(request, argument);
  return result;
}

ssize_t read(int file, void *bytes, size_t room) {
  ssize_t count = syscall(SYS_read, file, bytes, room);
  if (file != flipped_card || !number("OLD_KERNEL")) return count;
  struct drm_event_vblank *events = bytes;
  for (ssize_t index = 0; index < count / (ssize_t)sizeof *events; index++) events[index].crtc_id = 0;
  return count;
}
