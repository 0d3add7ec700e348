#include <stdio.h>
struct shape {
  int kind;
};
struct circle {
  int kind;
  int radius;
};
__attribute__((noinline)) int retag(struct shape *s, struct circle *c) {
  s->kind = 1;
  c->kind = 2;
  return s->kind;
}
int main(void) {
  struct circle c;
  printf("%d\n", retag((struct shape *)&c, &c));
}
