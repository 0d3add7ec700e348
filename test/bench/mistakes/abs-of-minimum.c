#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline)) int is_negative(int x) {
  int a = abs(x);
  return a < 0;
}
int main(void) { printf("%d\n", is_negative(INT_MIN)); }
