#include <stdio.h>
#include <string.h>
int main(void) {
  char text[32] = "abcdefghijklmnopqrstuvwxyz";
  memcpy(text + 1, text, 24);
  puts(text);
}
