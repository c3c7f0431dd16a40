// libdbus can also look up hosts and users, and take sockets from systemd. A client of a local bus
// needs none of that. glibc would load the device's own modules for it, which a static program
// must not do, so here each of these public functions fails.
#include <errno.h>
#include <grp.h>
#include <netdb.h>
#include <pwd.h>

int getaddrinfo(const char *, const char *, const struct addrinfo *, struct addrinfo **) {
  return EAI_FAIL;
}
void freeaddrinfo(struct addrinfo *) {}
int getnameinfo(const struct sockaddr *, socklen_t, char *, socklen_t, char *, socklen_t, int) {
  return EAI_FAIL;
}

int getpwnam_r(const char *, struct passwd *, char *, size_t, struct passwd **found) {
  *found = nullptr;
  return ENOSYS;
}
int getpwuid_r(uid_t, struct passwd *, char *, size_t, struct passwd **found) {
  *found = nullptr;
  return ENOSYS;
}
int getgrouplist(const char *, gid_t, gid_t *, int *) { return -1; }

int sd_listen_fds(int) { return -ENOSYS; }
int sd_is_socket(int, int, int, int) { return -ENOSYS; }
