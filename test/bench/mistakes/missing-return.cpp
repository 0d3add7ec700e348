#include <cstdio>
static bool greet(int times) {
  for (int i = 0; i < times; i++)
    std::puts("hello");
}
int main() {
  greet(1);
  std::puts("done");
}
