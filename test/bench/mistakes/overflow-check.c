#include <limits.h>
#include <stdio.h>
__attribute__((noinline)) int fits(int size) { return size + 100 > size; }
int main(void) { puts(fits(INT_MAX) ? "fits" : "too large"); }
