// HB_TINY leaves out all that HarfBuzz can do without. These parts are put back: variable fonts, the
// kerning table of old fonts, and the placing of marks for fonts that do not place them.
#undef HB_NO_VAR
#undef HB_NO_LEGACY
#define HB_NO_FALLBACK_SHAPE
