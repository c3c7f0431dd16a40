// scripts/wayland-protocols writes these files.
#include "../../.build/generated/fractional-scale-v1.c"
#include "../../.build/generated/idle-inhibit-unstable-v1.c"
#include "../../.build/generated/viewporter.c"
#include "../../.build/generated/wlr-layer-shell-unstable-v1.c"
#include "../../.build/generated/xdg-shell.c"
