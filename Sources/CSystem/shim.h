// libc and the kernel's interfaces, with the macros and variadic calls that Swift cannot import.
#pragma once

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/fb.h>
#include <linux/kd.h>
#include <linux/magic.h>
#include <linux/netlink.h>
#include <linux/vt.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static inline int shim_errno(void) { return errno; }
static inline void shim_set_errno(int value) { errno = value; }

static inline int shim_openat(int folder, const char *path, int flags, unsigned mode) {
  return openat(folder, path, flags, mode);
}

static inline int shim_fcntl(int fd, int command, int value) { return fcntl(fd, command, value); }

static inline int shim_ioctl(int fd, unsigned request, void *argument) {
  return ioctl(fd, request, argument);
}

static inline int shim_ioctl_value(int fd, unsigned request, long value) {
  return ioctl(fd, request, value);
}

// Swift marks fork unavailable because of threads; vitrine has none.
static inline pid_t shim_fork(void) { return fork(); }

static inline int shim_close_range(unsigned first, unsigned last) {
  return (int)syscall(SYS_close_range, first, last, 0);
}

static inline int shim_wait(struct pollfd *fds, unsigned count, double seconds) {
  if (seconds > 1e9) return ppoll(fds, count, NULL, NULL);
  struct timespec time = {(time_t)seconds, (long)((seconds - (time_t)seconds) * 1e9)};
  return ppoll(fds, count, &time, NULL);
}

// Leaves SA_RESTART out, so that a signal ends a blocked call.
static inline void shim_catch(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO};
  sigaction(number, &action, NULL);
}

static inline void shim_ignore(int number) { signal(number, SIG_IGN); }
static inline void shim_default(int number) { signal(number, SIG_DFL); }

static inline int shim_is_ignored(int number) {
  struct sigaction action;
  return sigaction(number, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

// With _GNU_SOURCE these take a transparent union.
static inline int shim_bind(int fd, const void *address, socklen_t length) {
  return bind(fd, (const struct sockaddr *)address, length);
}

static inline int shim_connect(int fd, const void *address, socklen_t length) {
  return connect(fd, (const struct sockaddr *)address, length);
}

static inline int shim_accept(int fd) {
  return accept4(fd, (struct sockaddr *)NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

// The pages below the caller's, which deeper calls left behind. Nothing is mapped just past a
// stack's end, so the range may reach there.
__attribute__((noinline, unused)) static void shim_drop_dead_stack(size_t size) {
  uintptr_t page = (uintptr_t)getpagesize();
  uintptr_t end = ((uintptr_t)__builtin_frame_address(0) - 1024) & ~(page - 1);
  madvise((void *)(end - size), size, MADV_DONTNEED);
}

static inline int shim_root_is_in_memory(void) {
  struct statfs root;
  if (statfs("/", &root) != 0) return 0;
  return (unsigned)root.f_type == RAMFS_MAGIC || (unsigned)root.f_type == TMPFS_MAGIC;
}

// Only a dynamic link defines this symbol, so one object file serves both kinds of build.
static inline int shim_is_static(void) {
  extern char _DYNAMIC[] __attribute__((weak));
  return _DYNAMIC == NULL;
}

// NULL in the static build, which cannot load libraries.
static inline void *shim_dlopen(const char *name) {
  return shim_is_static() ? NULL : dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}
