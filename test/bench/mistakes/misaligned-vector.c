#include <stdio.h>
typedef int four __attribute__((vector_size(16)));
_Alignas(16) char bytes[64];
__attribute__((noinline)) int first(char *at) {
  four v = *(four *)at;
  v += v;
  *(four *)at = v;
  return v[0];
}
int main(void) { printf("%d\n", first(bytes + 4)); }
