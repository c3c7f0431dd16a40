#pragma once

#include <fribidi.h>

// Swift cannot import this macro.
static const FriBidiParType shim_right_to_left = FRIBIDI_PAR_RTL;

static inline int shim_is_right_to_left(FriBidiChar character) {
  return FRIBIDI_IS_RTL(fribidi_get_bidi_type(character));
}
