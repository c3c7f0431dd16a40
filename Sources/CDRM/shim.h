#pragma once

#include <xf86drm.h>
#include <xf86drmMode.h>

// Linux 6.8 has DRM_IOCTL_MODE_CLOSEFB, but libdrm wraps it only from 2.4.118.
static inline int shim_close_framebuffer(int fd, uint32_t id) {
  struct {
    uint32_t id, padding;
  } request = {id, 0};
  return drmIoctl(fd, DRM_IOWR(0xD0, request), &request);
}

// Waits for no vertical blank at all, which fails only if the CRTC at this index counts none.
static inline int shim_has_vblank(int fd, unsigned index) {
  drmVBlank wait = {.request.type = DRM_VBLANK_RELATIVE | index << DRM_VBLANK_HIGH_CRTC_SHIFT};
  return drmWaitVBlank(fd, &wait) == 0;
}
