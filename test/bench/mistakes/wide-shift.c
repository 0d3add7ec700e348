#include <stdio.h>
static unsigned mask(int bits) { return (1u << bits) - 1; }
int main(void) { printf("%x\n", mask(32)); }
