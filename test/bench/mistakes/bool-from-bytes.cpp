#include <cstdio>
#include <cstring>
__attribute__((noinline)) int weight(const bool *flag) { return *flag ? 1 : 0; }
int main() {
  bool flag;
  char byte = 2;
  std::memcpy(&flag, &byte, 1);
  std::printf("%d\n", weight(&flag));
}
