#include <iostream>
#include <memory>
struct Counter {
  int hits;
  Counter() {}
};
int main() {
  auto c = std::unique_ptr<Counter>(new Counter);
  std::cout << (c->hits == 0 ? "fresh" : "dirty") << "\n";
}
