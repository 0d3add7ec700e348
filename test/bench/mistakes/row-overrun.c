#include <stdio.h>
struct grid {
  int cells[2];
  int next[4];
} g = {{1, 2}, {3, 4, 5, 6}};
__attribute__((noinline)) int total(int count) {
  int t = 0;
  for (int i = 0; i < count; i++)
    t += g.cells[i];
  return t;
}
int main(void) { printf("%d\n", total(6)); }
