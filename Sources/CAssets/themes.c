#include "assets.h"

static const unsigned char standard[] = {
#embed "../../config/themes/default.conf"
};
static const unsigned char beam_light[] = {
#embed "../../config/themes/beam-light.conf"
};
static const unsigned char retro[] = {
#embed "../../config/themes/retro.conf"
};
static const unsigned char aqua[] = {
#embed "../../config/themes/aqua.conf"
};
static const unsigned char classic[] = {
#embed "../../config/themes/classic.conf"
};
static const unsigned char light[] = {
#embed "../../config/themes/light.conf"
};

vitrine_asset vitrine_theme(size_t index) {
  static const vitrine_asset themes[] = {
      {"default", standard, sizeof standard},
      {"beam-light", beam_light, sizeof beam_light},
      {"retro", retro, sizeof retro},
      {"aqua", aqua, sizeof aqua},
      {"classic", classic, sizeof classic},
      {"light", light, sizeof light},
  };
  return index < sizeof themes / sizeof *themes ? themes[index] : (vitrine_asset){};
}
