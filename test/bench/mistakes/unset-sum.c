#include <stdio.h>
static void warm(void) { volatile int scratch[4] = {9, 9, 9, 9}; }
static int count(int n) {
  int total;
  for (int i = 0; i < n; i++)
    total++;
  return total;
}
int main(void) {
  warm();
  printf("%d\n", count(3) == 3);
}
