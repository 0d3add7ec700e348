#include <cstdio>
struct List {
  List *next;
  __attribute__((noinline)) int empty() {
    List *self = this;
    return self == nullptr;
  }
};
int main() {
  List *volatile none = nullptr;
  std::printf("%d\n", none->empty());
}
