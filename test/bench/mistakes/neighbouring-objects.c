#include <stdio.h>
int main(void) {
  int a[2] = {0}, b[2] = {0};
  printf("%d\n", a + 2 == b || b + 2 == a);
}
