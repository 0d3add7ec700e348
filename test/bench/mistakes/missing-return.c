#include <stdio.h>
static int twice(int x) { int result = x * 2; }
int main(int argc, char **argv) { printf("%d\n", twice(argc + 20)); }
