#include <stdio.h>
static unsigned char level(double x) { return (unsigned char)x; }
int main(void) { printf("%d\n", level(300.0)); }
