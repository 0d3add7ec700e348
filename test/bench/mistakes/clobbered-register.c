#include <stdio.h>
__attribute__((noinline)) int add(int a, int b) {
  int r;
  __asm__("movl $0, %%edi; movl %1, %0" : "=r"(r) : "r"(b));
  return r + a;
}
int main(void) { printf("%d\n", add(5, 6)); }
