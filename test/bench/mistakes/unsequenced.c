#include <stdio.h>
int cursor;
__attribute__((noinline)) int advance(int *p) { return (*p)++ + (*p)++ * 10; }
int main(void) {
  int i = 1;
  i = i++ + ++i;
  printf("%d %d\n", i, advance(&cursor));
}
