// libc and the kernel's interfaces, with the macros and variadic calls that Swift cannot import.
#pragma once

#include <arpa/inet.h>
#include <dirent.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/cn_proc.h>
#include <linux/connector.h>
#include <linux/fb.h>
#include <linux/filter.h>
#include <linux/input.h>
#include <linux/kd.h>
#include <linux/magic.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/vt.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <stddef.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/epoll.h>
#include <sys/fanotify.h>
#include <sys/file.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static inline int shim_errno(void) { return errno; }
static inline void shim_set_errno(int value) { errno = value; }

// The number of cores that this process may run on.
static inline int shim_core_count(void) {
  unsigned long mask[16] = {0};
  syscall(SYS_sched_getaffinity, 0, sizeof mask, mask);
  int count = 0;
  for (size_t i = 0; i < 16; i++) count += __builtin_popcountl(mask[i]);
  return count;
}

static inline void shim_get_own_name(char name[16]) { prctl(PR_GET_NAME, name); }
static inline void shim_set_own_name(const char *name) { prctl(PR_SET_NAME, name); }

// Stores a number that another process may read, after all earlier stores and before all later ones.
static inline void shim_store_in_order(long *place, long value) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  *(volatile long *)place = value;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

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

// A descriptor that becomes readable when the process ends. Kernels before Linux 5.3 have none.
static inline int shim_open_process(pid_t process) {
  return (int)syscall(SYS_pidfd_open, process, 0);
}

// The wait status of a process that its parent has collected, or -1. This is PIDFD_GET_INFO with
// PIDFD_INFO_EXIT, which Debian's headers do not have yet.
static inline int shim_status_of_process(int fd) {
  const uint64_t exit_bit = 1 << 3;
  struct {
    uint64_t mask;
    char others[52];
    int32_t status;
  } info = {.mask = exit_bit};
  return ioctl(fd, _IOWR(0xFF, 11, info), &info) == 0 && info.mask & exit_bit ? info.status : -1;
}

// In a packet of the process connector, the event follows two headers.
#define SHIM_EVENT_OFFSET (sizeof(struct nlmsghdr) + sizeof(struct cn_msg))
#define SHIM_EVENT_FIELD(name) (SHIM_EVENT_OFFSET + offsetof(struct proc_event, name))

// A socket that gets one packet when `process` exits, and none for any other event; or -1.
static inline int shim_subscribe_to_exit(pid_t process) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SHIM_EVENT_FIELD(what)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, htonl(PROC_EVENT_EXIT), 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, SHIM_EVENT_FIELD(event_data.exit.process_pid)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, htonl(process), 0, 1),
      BPF_STMT(BPF_RET, UINT_MAX),
      BPF_STMT(BPF_RET, 0),
  };
  struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  struct sockaddr_nl group = {.nl_family = AF_NETLINK, .nl_groups = CN_IDX_PROC};
  uint32_t order = PROC_CN_MCAST_LISTEN;
  struct nlmsghdr outer = {.nlmsg_len = SHIM_EVENT_OFFSET + sizeof order, .nlmsg_type = NLMSG_DONE};
  struct cn_msg inner = {.id = {CN_IDX_PROC, CN_VAL_PROC}, .len = sizeof order};
  struct iovec parts[] = {{&outer, sizeof outer}, {&inner, sizeof inner}, {&order, sizeof order}};
  struct msghdr message = {.msg_iov = parts, .msg_iovlen = 3};
  int fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, NETLINK_CONNECTOR);
  if (fd < 0) return -1;
  if (setsockopt(fd, SOL_SOCKET, SO_ATTACH_FILTER, &filter, sizeof filter) == 0 &&
      bind(fd, (struct sockaddr *)&group, sizeof group) == 0 && sendmsg(fd, &message, 0) > 0) {
    return fd;
  }
  close(fd);
  return -1;
}

// The wait status that such a socket has been told, or -1.
static inline int shim_reported_status(int fd) {
  char packet[SHIM_EVENT_FIELD(event_data.exit.exit_signal)];
  int32_t status = -1;
  if (recv(fd, packet, sizeof packet, 0) == sizeof packet) {
    memcpy(&status, packet + SHIM_EVENT_FIELD(event_data.exit.exit_code), sizeof status);
  }
  return status;
}

static inline int shim_raise_descriptor_limit(void) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return -1;
  limit.rlim_cur = limit.rlim_max;
  return setrlimit(RLIMIT_NOFILE, &limit);
}

// These lock one byte for as long as the open file lives, and ask whether another open file does.
static inline int shim_lock_byte(int fd, int64_t offset) {
  struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(fd, F_OFD_SETLK, &lock);
}

static inline int shim_lock_byte_alone(int fd, int64_t offset) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(fd, F_OFD_SETLK, &lock);
}

static inline int shim_unlock_byte(int fd, int64_t offset) {
  struct flock lock = {.l_type = F_UNLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(fd, F_OFD_SETLK, &lock);
}

static inline int shim_is_byte_locked(int fd, int64_t offset) {
  struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
  return fcntl(fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

// `struct epoll_event` is packed and holds a union.
static inline int shim_epoll_change(int set, int operation, int fd, unsigned events, int64_t key) {
  struct epoll_event event = {.events = events, .data.u64 = (uint64_t)key};
  return epoll_ctl(set, operation, fd, &event);
}

static inline int64_t shim_epoll_key(const struct epoll_event *events, int index) {
  return (int64_t)events[index].data.u64;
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

static inline int shim_first_real_time_signal(void) { return SIGRTMIN; }
static inline int shim_last_real_time_signal(void) { return SIGRTMAX; }

// Ends a blocked write. Neither the kernel nor any common program sends this signal.
#define SHIM_WAKE_SIGNAL SIGSTKFLT

// A write that a timer interrupts. The timer repeats, in case it first fires before the write.
static inline ssize_t shim_write_briefly(int fd, const void *bytes, size_t count, long nanoseconds) {
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SHIM_WAKE_SIGNAL};
  struct itimerspec period = {{0, nanoseconds}, {0, nanoseconds}};
  timer_t timer;
  int has_timer = timer_create(CLOCK_MONOTONIC, &event, &timer) == 0;
  if (!has_timer || timer_settime(timer, 0, &period, NULL) != 0) {
    // With no timer, write only what a pipe that says it has room is sure to take.
    struct pollfd request = {fd, POLLOUT, 0};
    count = poll(&request, 1, 0) == 0 ? 0 : count < PIPE_BUF ? count : PIPE_BUF;
  }
  ssize_t written = write(fd, bytes, count);
  int cause = errno;
  if (has_timer) timer_delete(timer);
  errno = cause;
  return written;
}

typedef union {
  struct cmsghdr header;
  char room[CMSG_SPACE(sizeof(int))];
} shim_passed_descriptor;

// Sends one packet, and with it the descriptor `passed` unless that is negative.
static inline ssize_t shim_send(int fd, const void *bytes, size_t count, int passed) {
  struct iovec part = {(void *)bytes, count};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};
  shim_passed_descriptor control = {.room = {0}};
  if (passed >= 0) {
    control.header.cmsg_len = CMSG_LEN(sizeof passed);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), &passed, sizeof passed);
    message.msg_control = &control;
    message.msg_controllen = sizeof control;
  }
  return sendmsg(fd, &message, MSG_NOSIGNAL);
}

// There is room for one descriptor. The kernel closes any more that were sent.
static inline ssize_t shim_receive(int fd, void *bytes, size_t room, int *passed) {
  struct iovec part = {bytes, room};
  shim_passed_descriptor control = {.room = {0}};
  struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1, .msg_control = &control,
                           .msg_controllen = CMSG_LEN(sizeof *passed)};
  ssize_t count = recvmsg(fd, &message, MSG_CMSG_CLOEXEC);
  *passed = -1;
  if (count >= 0 && control.header.cmsg_len == CMSG_LEN(sizeof *passed) &&
      control.header.cmsg_type == SCM_RIGHTS) {
    memcpy(passed, CMSG_DATA(&control.header), sizeof *passed);
  }
  return count;
}

// The device behind a terminal, even one that was opened as /dev/tty or /dev/console; or 0.
static inline unsigned shim_terminal_device(int fd) {
  unsigned device = 0;
  return ioctl(fd, TIOCGDEV, &device) == 0 ? device : 0;
}

// These ask an evdev device. `type` is one of the EV_ numbers, or 0 for the list of those.
static inline int shim_input_codes(int fd, unsigned type, void *bits, unsigned size) {
  return ioctl(fd, EVIOCGBIT(type, size), bits);
}

static inline int shim_input_properties(int fd, void *bits, unsigned size) {
  return ioctl(fd, EVIOCGPROP(size), bits);
}

static inline int shim_input_held_keys(int fd, void *bits, unsigned size) {
  return ioctl(fd, EVIOCGKEY(size), bits);
}

static inline int shim_input_slots(int fd, int32_t *values, unsigned count) {
  return ioctl(fd, EVIOCGMTSLOTS(count * sizeof *values), values);
}

static inline int shim_input_axis(int fd, unsigned axis, struct input_absinfo *info) {
  return ioctl(fd, EVIOCGABS(axis), info);
}

static inline int shim_input_place(int fd, void *text, unsigned size) {
  return ioctl(fd, EVIOCGPHYS(size), text);
}

static inline int shim_input_grab(int fd) { return ioctl(fd, EVIOCGRAB, 1); }

static inline int shim_input_name(int fd, void *text, unsigned size) {
  return ioctl(fd, EVIOCGNAME(size), text);
}

// NULL where that locale is not installed, as in an initramfs.
static inline locale_t shim_utf8_locale(void) { return newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL); }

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

// Frees the stack's pages below the caller's frame, which deeper calls have left behind. Nothing is
// mapped just past a stack's end, so the range may safely reach there.
__attribute__((noinline, unused)) static void shim_drop_dead_stack(size_t size) {
  uintptr_t page = (uintptr_t)getpagesize();
  uintptr_t end = ((uintptr_t)__builtin_frame_address(0) - 1024) & ~(page - 1);
  madvise((void *)(end - size), size, MADV_DONTNEED);
}

static inline void shim_drop_pages_within(void *start, size_t size) {
  uintptr_t page = (uintptr_t)getpagesize();
  uintptr_t first = ((uintptr_t)start + page - 1) & ~(page - 1);
  uintptr_t end = ((uintptr_t)start + size) & ~(page - 1);
  if (first < end) madvise((void *)first, end - first, MADV_DONTNEED);
}

// The linker defines these two.
extern const char __executable_start[], edata[];

static inline void shim_read_only_used_pages(void) {
  madvise((void *)__executable_start, (size_t)(edata - __executable_start), MADV_RANDOM);
}

static inline int shim_root_is_in_memory(void) {
  struct statfs root;
  if (statfs("/", &root) != 0) return 0;
  return (unsigned)root.f_type == RAMFS_MAGIC || (unsigned)root.f_type == TMPFS_MAGIC;
}

// On ext4, an fsync of any folder stores all renames. On FAT, a rename would have counted as a write.
static inline int shim_keeps_names_together(int fd) {
  struct statfs facts;
  if (fstatfs(fd, &facts) != 0) return 0;
  return facts.f_type == EXT4_SUPER_MAGIC || facts.f_type == MSDOS_SUPER_MAGIC;
}

// Adds the file system of `path` to a fanotify group, and gives the ID that its events will have.
static inline int shim_watch_file_system(int group, const char *path, uint64_t mask, uint64_t *id) {
  struct statfs facts;
  if (statfs(path, &facts) != 0) return -1;
  memcpy(id, &facts.f_fsid, sizeof *id);
  return fanotify_mark(group, FAN_MARK_ADD | FAN_MARK_FILESYSTEM, mask, AT_FDCWD, path);
}

#ifdef __arm__
static inline int shim_has_neon(void) {
  const unsigned long neon_bit = 1 << 12;
  return (getauxval(AT_HWCAP) & neon_bit) != 0;
}

// scripts/release/neon-entry.swift defines these.
void vitrine_pack_with_neon(const void *loops, const void *row);
void vitrine_turn_with_neon(const void *loops);
#endif

// Swift cannot import these macros.
static inline bool shim_has_exited(int status) { return WIFEXITED(status); }
static inline bool shim_has_stopped(int status) { return WIFSTOPPED(status); }
static inline int shim_exit_status(int status) { return WEXITSTATUS(status); }
static inline int shim_killing_signal(int status) { return WTERMSIG(status); }

// Writes an address as text, if another machine can reach this one by it. `text` has room for
// INET6_ADDRSTRLEN bytes.
static inline bool shim_reachable_address(struct ifaddrs entry, char *text) {
  const struct sockaddr *address = entry.ifa_addr;
  if (!address || (entry.ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING) return false;
  if (address->sa_family == AF_INET) {
    return inet_ntop(AF_INET, &((const struct sockaddr_in *)address)->sin_addr, text, INET6_ADDRSTRLEN);
  }
  const struct in6_addr *long_one = &((const struct sockaddr_in6 *)address)->sin6_addr;
  if (address->sa_family != AF_INET6 || IN6_IS_ADDR_LINKLOCAL(long_one)) return false;
  return inet_ntop(AF_INET6, long_one, text, INET6_ADDRSTRLEN);
}
