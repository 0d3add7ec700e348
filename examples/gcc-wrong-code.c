// GCC 12 takes the two shifts below for a rotation of 8 bits. But a byte is widened to int before it is shifted, so
// from a count of 8 up the left shift leaves nothing in it. The program should print 0b, and at -O2 it prints 5b.
// { dg-options "-O2" }
#include <stdio.h>

static unsigned char scramble(unsigned char byte, unsigned count) {
  return (byte << count) | (byte >> (-count & 7));
}

volatile unsigned char seed = 0xb5;
volatile unsigned stride = 12;

int main(void) {
  printf("%02x\n", scramble(seed, stride));
  return 0;
}
