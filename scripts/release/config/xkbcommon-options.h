// What libxkbcommon's own build would find out about Linux.
#define _GNU_SOURCE 1
#define HAVE_ASPRINTF 1
#define HAVE_MMAP 1
#define HAVE_SECURE_GETENV 1
#define HAVE_STRNDUP 1
#define HAVE_UNISTD_H 1
#define HAVE___BUILTIN_EXPECT 1

// The tables of dead keys are read from here. The keymap comes whole from the compositor, so the
// other places and names are never used.
#define XLOCALEDIR "/usr/share/X11/locale"
#define DFLT_XKB_CONFIG_ROOT "/usr/share/X11/xkb"
#define DFLT_XKB_CONFIG_EXTRA_PATH "/etc/xkb"
#define DEFAULT_XKB_RULES "evdev"
#define DEFAULT_XKB_MODEL "pc105"
#define DEFAULT_XKB_LAYOUT "us"
#define DEFAULT_XKB_VARIANT NULL
#define DEFAULT_XKB_OPTIONS NULL
