#include <stdio.h>
struct node {
  int value;
};
__attribute__((noinline, nonnull)) int value_of(struct node *n) {
  if (!n)
    return -1;
  return 1;
}
struct node *volatile missing;
int main(void) { printf("%d\n", value_of(missing)); }
