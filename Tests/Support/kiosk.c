// A stand-in for a kiosk app: a fullscreen xdg toplevel, all red. It is C because it must be a
// client of libwayland's own generated code, and share nothing with vitrine.
#define _GNU_SOURCE
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "xdg-shell.h"

static struct wl_compositor *compositor;
static struct wl_shm *memory;
static struct xdg_wm_base *shell;
static struct wl_surface *surface;
static int width = 64, height = 64;

static void add(void *data, struct wl_registry *registry, uint32_t id, const char *name, uint32_t version) {
  if (!strcmp(name, "wl_compositor")) compositor = wl_registry_bind(registry, id, &wl_compositor_interface, 1);
  if (!strcmp(name, "wl_shm")) memory = wl_registry_bind(registry, id, &wl_shm_interface, 1);
  if (!strcmp(name, "xdg_wm_base")) shell = wl_registry_bind(registry, id, &xdg_wm_base_interface, 1);
}

static void forget(void *data, struct wl_registry *registry, uint32_t id) {}
static void ping(void *data, struct xdg_wm_base *base, uint32_t serial) { xdg_wm_base_pong(base, serial); }
static void quit(void *data, struct xdg_toplevel *toplevel) { exit(0); }

static void resize(void *data, struct xdg_toplevel *toplevel, int across, int down, struct wl_array *states) {
  if (across && down) width = across, height = down;
}

static void draw(void *data, struct xdg_surface *window, uint32_t serial) {
  xdg_surface_ack_configure(window, serial);
  int size = width * height * 4, file = memfd_create("kiosk", 0);
  if (ftruncate(file, size)) exit(1);
  uint32_t *pixels = mmap(NULL, size, PROT_WRITE, MAP_SHARED, file, 0);
  for (int index = 0; index < width * height; index++) pixels[index] = 0xFFFF0000;
  munmap(pixels, size);
  struct wl_shm_pool *pool = wl_shm_create_pool(memory, file, size);
  close(file);
  wl_surface_attach(surface, wl_shm_pool_create_buffer(pool, 0, width, height, width * 4, WL_SHM_FORMAT_XRGB8888), 0, 0);
  wl_surface_damage(surface, 0, 0, width, height);
  wl_surface_commit(surface);
}

int main(void) {
  struct wl_display *display = wl_display_connect(NULL);
  if (!display) return 1;
  wl_registry_add_listener(wl_display_get_registry(display), &(struct wl_registry_listener){add, forget}, NULL);
  wl_display_roundtrip(display);
  xdg_wm_base_add_listener(shell, &(struct xdg_wm_base_listener){ping}, NULL);
  surface = wl_compositor_create_surface(compositor);
  struct xdg_surface *window = xdg_wm_base_get_xdg_surface(shell, surface);
  xdg_surface_add_listener(window, &(struct xdg_surface_listener){draw}, NULL);
  struct xdg_toplevel *toplevel = xdg_surface_get_toplevel(window);
  xdg_toplevel_add_listener(toplevel, &(struct xdg_toplevel_listener){resize, quit}, NULL);
  xdg_toplevel_set_fullscreen(toplevel, NULL);
  wl_surface_commit(surface);
  while (wl_display_dispatch(display) >= 0) {}
}
