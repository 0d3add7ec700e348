#include <stdio.h>
int main(void) {
  char path[64] = "usr";
  sprintf(path, "/%s/lib", path);
  puts(path);
}
