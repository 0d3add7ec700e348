#include <stdio.h>
__attribute__((noinline)) double scale(double x) { return x * 1.5; }
int main(void) {
  double d = scale(2);
  printf("%f\n", 3);
  return d > 9;
}
