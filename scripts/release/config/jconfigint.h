// What libjpeg-turbo's own build would find out about clang. jconfig.h is that of Debian's package.
#define BUILD ""
#define PACKAGE_NAME "libjpeg-turbo"
#define VERSION ""
#define INLINE __inline__ __attribute__((always_inline))
#define THREAD_LOCAL __thread
#define SIZEOF_SIZE_T __SIZEOF_SIZE_T__
#define FALLTHROUGH __attribute__((fallthrough));
