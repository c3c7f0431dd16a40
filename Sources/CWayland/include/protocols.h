#pragma once

#include <wayland-client.h>

// scripts/wayland-protocols writes these files.
#include "../../../.build/generated/fractional-scale-v1.h"
#include "../../../.build/generated/idle-inhibit-unstable-v1.h"
#include "../../../.build/generated/viewporter.h"
#include "../../../.build/generated/wlr-layer-shell-unstable-v1.h"
#include "../../../.build/generated/xdg-shell.h"

// Swift cannot take the address of a constant, so each global that vitrine binds gets a pointer.
#define SHIM_INTERFACE(name) static const struct wl_interface *const shim_##name = &name##_interface
SHIM_INTERFACE(wl_compositor);
SHIM_INTERFACE(wl_output);
SHIM_INTERFACE(wl_seat);
SHIM_INTERFACE(wl_shm);
SHIM_INTERFACE(xdg_wm_base);
SHIM_INTERFACE(zwlr_layer_shell_v1);
SHIM_INTERFACE(wp_viewporter);
SHIM_INTERFACE(wp_fractional_scale_manager_v1);
SHIM_INTERFACE(zwp_idle_inhibit_manager_v1);
