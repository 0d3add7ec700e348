#include <stdio.h>
__attribute__((noinline)) int half(int x) {
  if (x < 0)
    __builtin_unreachable();
  return x / 2;
}
int main(void) { printf("%d\n", half(-3)); }
