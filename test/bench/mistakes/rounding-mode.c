#include <fenv.h>
#include <stdio.h>
static double third(double x) { return x / 3; }
int main(void) {
  fesetround(FE_UPWARD);
  printf("%a\n", third(1.0));
}
