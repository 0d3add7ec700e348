#include <stdio.h>

unsigned char shared[4] = {1, 2, 3, 4};

// The store falls between the loads, so they cannot be merged into one.
__attribute__((noinline)) unsigned gather(const unsigned char *bytes) {
  unsigned first = bytes[0];
  shared[1] = 0x77;
  unsigned second = bytes[1], third = bytes[2], fourth = bytes[3];
  return fourth << 24 | third << 16 | second << 8 | first;
}

int main(void) { printf("%08x\n", gather(shared)); }
