#include <iostream>
#include <optional>
static std::optional<int> find(int key) {
  if (key > 3)
    return 7;
  return {};
}
int main(int argc, char **) { std::cout << (*find(argc) == 7) << "\n"; }
