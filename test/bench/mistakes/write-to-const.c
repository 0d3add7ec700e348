#include <stdio.h>
__attribute__((noinline)) void raise_limit(int *limit) { *limit = 20; }
int main(void) {
  const int limits[1] = {10};
  raise_limit((int *)limits);
  printf("%d\n", limits[0]);
}
