#include <iostream>
#include <vector>
int main() {
  std::vector<int> v;
  v.reserve(4);
  v[0] = 5;
  std::vector<int> w = std::move(v);
  std::cout << w[0] + w.size() << "\n";
}
