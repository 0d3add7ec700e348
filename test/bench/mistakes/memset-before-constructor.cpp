#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
struct Widget {
  int flags;
  Widget() {}
};
int main() {
  void *memory = std::malloc(sizeof(Widget));
  std::memset(memory, 1, sizeof(Widget));
  Widget *w = new (memory) Widget;
  std::printf("%d\n", w->flags);
}
