// jsmn is a header alone. This makes its functions static, so that there is no library to link.
#define JSMN_STATIC
#include <jsmn.h>
