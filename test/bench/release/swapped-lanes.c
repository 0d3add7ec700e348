#include <stdio.h>

typedef int Pair __attribute__((vector_size(8)));

// A lane that is zero takes the other lane's value.
__attribute__((noinline)) void fill(Pair *pair) {
  Pair x = *pair, isZero = x == (Pair){0, 0};
  *pair = (isZero & __builtin_shufflevector(x, x, 1, 0)) | (~isZero & x);
}

int main(void) {
  Pair pair = {0, 7};
  fill(&pair);
  printf("%d %d\n", pair[0], pair[1]);
}
