// Files built into the binary.
#pragma once

#include <stddef.h>

typedef struct {
  const char *name;
  const unsigned char *bytes;
  size_t count;
} vitrine_asset;

vitrine_asset vitrine_regular_font(void);
vitrine_asset vitrine_bold_font(void);

// The name is NULL past the last theme.
vitrine_asset vitrine_theme(size_t index);
// English is the first. The name is NULL past the last language.
vitrine_asset vitrine_language(size_t index);
