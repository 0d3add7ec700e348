#include <stdio.h>
static const char *suffix(void) { return "mode"; }
int main(void) {
  const char *whole = "fastmode";
  puts(suffix() == whole + 4 ? "shared" : "apart");
}
