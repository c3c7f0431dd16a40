// vitrine has one thread. The angle of a hue needs no double precision, for which glibc has 70 kB.
#define CMS_NO_PTHREADS
#define HAVE_GMTIME_R

#include <math.h>
#define atan2(y, x) atan2f(y, x)
