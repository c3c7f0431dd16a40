#pragma once

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H

static const FT_Int32 shim_load_plain = FT_LOAD_NO_BITMAP | FT_LOAD_NO_HINTING;
static const FT_Int32 shim_load_hinted = FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_LIGHT;
static const FT_Int32 shim_load_one_bit =
    FT_LOAD_NO_BITMAP | FT_LOAD_TARGET_MONO | FT_LOAD_FORCE_AUTOHINT;

static inline int shim_has_color(FT_Face face) { return FT_HAS_COLOR(face); }
static inline int shim_is_scalable(FT_Face face) { return FT_IS_SCALABLE(face); }
