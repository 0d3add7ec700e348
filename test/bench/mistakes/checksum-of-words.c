#include <stdio.h>
struct header {
  unsigned source, target;
};
static unsigned sum(const unsigned short *words, int count) {
  unsigned total = 0;
  while (count--)
    total += *words++;
  return total;
}
__attribute__((noinline)) unsigned stamp(struct header *h, const unsigned short *view) {
  unsigned old = sum(view, 4);
  h->source = 7;
  h->target = 9;
  return sum(view, 4) - old;
}
int main(void) {
  static struct header h;
  printf("%u\n", stamp(&h, (void *)&h));
}
