#include <stdio.h>
__attribute__((noinline)) void fill(int *to, int value) { to[0] = value; }
int main(void) {
  int *kept;
  {
    int first[8];
    fill(first, 1);
    kept = first;
  }
  {
    int second[8];
    fill(second, 2);
  }
  printf("%d\n", *kept);
}
