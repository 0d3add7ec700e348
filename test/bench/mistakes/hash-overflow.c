#include <stdio.h>
__attribute__((noinline)) int bucket(const char *s) {
  int h = 7;
  for (; *s; s++)
    h = h * 31 + (*s & 127);
  return h < 0 ? -1 : h % 16;
}
int main(void) { printf("%d\n", bucket("compilers!")); }
