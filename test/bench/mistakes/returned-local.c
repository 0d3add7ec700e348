#include <stdio.h>
static int *make(int value) {
  int slot = value;
  int *p = &slot;
  return p;
}
int main(void) { printf("%d\n", *make(41)); }
