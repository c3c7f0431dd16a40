#pragma once

#include <lcms2.h>

// Swift cannot import these macros.
static const cmsUInt32Number shim_rgba = TYPE_RGBA_8;
static const cmsUInt32Number shim_inks = TYPE_CMYK_8_REV;
// Of four bytes, the first is the level of grey.
static const cmsUInt32Number shim_grey = TYPE_GRAY_8 | EXTRA_SH(3);
