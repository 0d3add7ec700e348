#include <stdio.h>
#include <stdlib.h>
__attribute__((noinline, noreturn)) void fail(int code) {
  if (code > 1)
    exit(code);
}
int main(int argc, char **argv) {
  if (argc == 1)
    fail(1);
  puts("continued");
}
