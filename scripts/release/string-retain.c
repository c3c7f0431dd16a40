// Swift 6.3's Embedded runtime returns a string's object from these functions with its tag bits
// cleared, although the compiler declares that they return their argument. Code for arm64 relies
// on that, and then reads a short string as a pointer. The linker's --wrap sends the calls here.
//
// Pull request 91151 of swiftlang/swift mends this. Delete this file when .swift-version has that fix.
#include <stdint.h>

void *__real_swift_bridgeObjectRetain(void *object);
void *__real_swift_bridgeObjectRetain_n(void *object, uint32_t count);

void *__wrap_swift_bridgeObjectRetain(void *object) {
  __real_swift_bridgeObjectRetain(object);
  return object;
}

void *__wrap_swift_bridgeObjectRetain_n(void *object, uint32_t count) {
  __real_swift_bridgeObjectRetain_n(object, count);
  return object;
}
