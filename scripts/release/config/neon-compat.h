// The loads of several vectors that libjpeg-turbo may use, all of which clang has.
#define HAVE_VLD1_S16_X3
#define HAVE_VLD1_U16_X2
#define HAVE_VLD1Q_U8_X4
