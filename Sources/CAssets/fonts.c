// `make` cuts the fonts down. A plain `swift build` takes Debian's whole ones instead.
#include "assets.h"

static const unsigned char regular[] = {
#if __has_embed("../../.build/generated/Inter-Regular.otf")
#embed "../../.build/generated/Inter-Regular.otf"
#else
#embed "/usr/share/fonts/opentype/inter/Inter-Regular.otf"
#endif
};

static const unsigned char bold[] = {
#if __has_embed("../../.build/generated/Inter-SemiBold.otf")
#embed "../../.build/generated/Inter-SemiBold.otf"
#else
#embed "/usr/share/fonts/opentype/inter/Inter-SemiBold.otf"
#endif
};

vitrine_asset vitrine_regular_font(void) {
  return (vitrine_asset){"Inter Regular", regular, sizeof regular};
}

vitrine_asset vitrine_bold_font(void) {
  return (vitrine_asset){"Inter SemiBold", bold, sizeof bold};
}
