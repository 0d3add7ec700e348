#include <cstdio>
struct Settings {
  int level;
};
__attribute__((noinline)) void tweak(const Settings &s) { const_cast<Settings &>(s).level = 2; }
int main() {
  const Settings s{1};
  tweak(s);
  std::printf("%d\n", s.level);
}
