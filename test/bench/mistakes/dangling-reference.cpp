#include <algorithm>
#include <iostream>
int main(int argc, char **) {
  const int &larger = std::max(argc + 1, argc + 2);
  std::cout << larger << "\n";
}
