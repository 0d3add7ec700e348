#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int *old = malloc(4), *grown = realloc(old, 8);
  *old = 1;
  *grown = 2;
  if (old == grown)
    printf("%d %d\n", *old, *grown);
}
