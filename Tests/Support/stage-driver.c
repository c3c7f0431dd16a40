// Usage: staged VITRINE-ARGUMENT...
// Runs vitrine, and stages what the drivers of real boards do, on top of a driver that QEMU has. A
// tracer stops each of vitrine's processes before and after an ioctl. These variables say what to stage:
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
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

enum { connection_unknown = 3 };

static unsigned width_of_last_buffer;
static int flipped_card = -1;
static pid_t flipper;
// The process that is stopped just now.
static pid_t stopped;

static void fetch(void *copy, unsigned long address, size_t count) {
  process_vm_readv(stopped, &(struct iovec){copy, count}, 1, &(struct iovec){(void *)address, count}, 1, 0);
}

static void store(void *copy, unsigned long address, size_t count) {
  process_vm_writev(stopped, &(struct iovec){copy, count}, 1, &(struct iovec){(void *)address, count}, 1, 0);
}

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
    flipper = stopped;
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
    flipper = stopped;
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
    if (version->name) store(getenv("DRIVER"), (unsigned long)version->name, version->name_len);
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

// The arguments of a system call are in rdi, rsi and rdx, and its result is in rax.
static void meddle(int is_after) {
  struct user_regs_struct call;
  ptrace(PTRACE_GETREGS, stopped, 0, &call);
  if (is_after && (long)call.rax < 0) return;
  if (call.orig_rax == SYS_read) {
    if (!is_after || stopped != flipper || (int)call.rdi != flipped_card) return;
    for (size_t at = 0; at < call.rax; at += sizeof(struct drm_event_vblank)) {
      store(&(__u32){0}, call.rsi + at + offsetof(struct drm_event_vblank, crtc_id), sizeof(__u32));
    }
    return;
  }
  // The requests of a framebuffer device are too old to tell the size of their argument.
  unsigned request = call.rsi;
  size_t size = request == FBIOGET_FSCREENINFO ? sizeof(struct fb_fix_screeninfo) : _IOC_SIZE(request);
  static long argument[1 << _IOC_SIZEBITS];
  fetch(argument, call.rdx, size);
  int error = is_after ? 0 : refusal(call.rdi, request, argument);
  if (is_after) amend(request, argument);
  store(argument, call.rdx, size);
  if (!error) return;
  call.orig_rax = -1;
  call.rax = -error;
  ptrace(PTRACE_SETREGS, stopped, 0, &call);
}

// Returns when the last traced process has gone.
static void trace(void) {
  for (int status; (stopped = waitpid(-1, &status, __WALL)) > 0;) {
    if (!WIFSTOPPED(status)) continue;
    int event = status >> 16, signal = WSTOPSIG(status);
    if (event == PTRACE_EVENT_SECCOMP) {
      meddle(0);
      ptrace(PTRACE_SYSCALL, stopped, 0, 0);
    } else if (signal == (SIGTRAP | 0x80)) {
      meddle(1);
      ptrace(PTRACE_CONT, stopped, 0, 0);
    } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, stopped, 0, 0);
    } else {
      ptrace(PTRACE_CONT, stopped, 0, event ? 0 : signal);
    }
  }
}

int main(int count, char **arguments) {
  pid_t program = getpid();
  int attached[2];
  if (pipe2(attached, O_CLOEXEC)) return 125;
  // The tracer is no child of vitrine, and holds none of its files.
  if (fork() == 0) {
    if (fork() != 0) return 0;
    long options = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK |
                   PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE;
    if (ptrace(PTRACE_SEIZE, program, 0, options) || write(attached[1], "", 1) != 1) return 1;
    setsid();
    closefrom(0);
    trace();
    return 0;
  }
  wait(NULL);
  close(attached[1]);
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 2, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, number("OLD_KERNEL") ? SYS_read : SYS_ioctl, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRACE),
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (read(attached[0], &(char){0}, 1) == 1 && prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0) {
    arguments[0] = "vitrine";
    execvp(arguments[0], arguments);
  }
  perror("staged");
  return 125;
}
