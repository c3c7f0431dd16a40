// Only pixman's conical gradient calls this, and single precision needs no tables.
#include <math.h>
#define atan2 atan2f
