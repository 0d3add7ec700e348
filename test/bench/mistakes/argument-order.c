#include <stdio.h>
static int position;
static int next(void) { return ++position; }
int main(void) { printf("%d %d\n", next(), next()); }
