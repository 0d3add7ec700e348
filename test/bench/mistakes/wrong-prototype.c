#include <stdio.h>
static long widen(long x) { return x + 1; }
int main(void) {
  long (*call)(double) = (long (*)(double))widen;
  printf("%d\n", call(2.0) == 2);
}
