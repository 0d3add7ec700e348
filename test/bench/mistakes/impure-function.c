#include <stdio.h>
static int next_id;
__attribute__((noinline, const)) int fresh(void) { return ++next_id; }
int main(void) {
  int a = fresh(), b = fresh();
  printf("%d %d\n", a, b);
}
