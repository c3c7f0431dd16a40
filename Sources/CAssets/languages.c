#include "assets.h"

static const unsigned char en[] = {
#embed "../../config/languages/en.conf"
};
static const unsigned char de[] = {
#embed "../../config/languages/de.conf"
};
static const unsigned char fr[] = {
#embed "../../config/languages/fr.conf"
};
static const unsigned char es[] = {
#embed "../../config/languages/es.conf"
};
static const unsigned char it[] = {
#embed "../../config/languages/it.conf"
};
static const unsigned char pt[] = {
#embed "../../config/languages/pt.conf"
};
static const unsigned char nl[] = {
#embed "../../config/languages/nl.conf"
};
static const unsigned char pl[] = {
#embed "../../config/languages/pl.conf"
};
static const unsigned char tr[] = {
#embed "../../config/languages/tr.conf"
};
static const unsigned char ru[] = {
#embed "../../config/languages/ru.conf"
};
static const unsigned char uk[] = {
#embed "../../config/languages/uk.conf"
};
static const unsigned char ja[] = {
#embed "../../config/languages/ja.conf"
};
static const unsigned char ko[] = {
#embed "../../config/languages/ko.conf"
};
static const unsigned char zh[] = {
#embed "../../config/languages/zh.conf"
};
static const unsigned char ar[] = {
#embed "../../config/languages/ar.conf"
};

vitrine_asset vitrine_language(size_t index) {
  static const vitrine_asset languages[] = {
      {"en", en, sizeof en},
      {"de", de, sizeof de},
      {"fr", fr, sizeof fr},
      {"es", es, sizeof es},
      {"it", it, sizeof it},
      {"pt", pt, sizeof pt},
      {"nl", nl, sizeof nl},
      {"pl", pl, sizeof pl},
      {"tr", tr, sizeof tr},
      {"ru", ru, sizeof ru},
      {"uk", uk, sizeof uk},
      {"ja", ja, sizeof ja},
      {"ko", ko, sizeof ko},
      {"zh", zh, sizeof zh},
      {"ar", ar, sizeof ar},
  };
  return index < sizeof languages / sizeof *languages ? languages[index] : (vitrine_asset){};
}
