#include <stdio.h>
int table[4] = {1, 2, 3, 4};
__attribute__((noinline)) int has(int value) {
  for (int i = 0; i <= 4; i++)
    if (table[i] == value)
      return 1;
  return 0;
}
int main(void) { printf("%d\n", has(99)); }
