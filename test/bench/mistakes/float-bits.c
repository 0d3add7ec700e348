#include <stdio.h>
__attribute__((noinline)) unsigned negate(float *value) {
  unsigned *bits = (unsigned *)value;
  *bits = 0;
  *value = -1.0f;
  return *bits;
}
int main(void) {
  float f;
  printf("%x\n", negate(&f));
}
