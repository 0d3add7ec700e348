// compile-filter [ARCHITECTURE] < RULES > FILTER
// Has libseccomp turn the rules of system-calls.ts into a filter. Whatever has no rule goes to the supervisor.
// A rule is a line: the call's name, an error number or 0 to allow it, and an argument's index, mask and value.
#include "sandbox.h"
#include <linux/seccomp.h>

// From libseccomp, whose header few systems have installed.
enum { MASKED_EQUAL = 7 };
struct Comparison {
  unsigned index, operation;
  uint64_t mask, value;
};
void *seccomp_init(uint32_t action);
int seccomp_api_set(unsigned level);
uint32_t seccomp_arch_resolve_name(const char *name);
int seccomp_arch_add(void *filter, uint32_t architecture);
int seccomp_syscall_resolve_name(const char *name);
int seccomp_rule_add_array(void *filter, uint32_t action, int call, unsigned count, const struct Comparison *);
int seccomp_export_bpf(void *filter, int file);

int main(int count, char **words) {
  // What the kernel can do is found out when the filter is loaded.
  seccomp_api_set(5);
  void *filter = seccomp_init(SECCOMP_RET_USER_NOTIF);
  if (!filter) errno = ENOTSUP, fail("libseccomp is older than 2.5");
  if (count > 1 && (errno = -seccomp_arch_add(filter, seccomp_arch_resolve_name(words[1])))) fail(words[1]);
  char name[64];
  for (unsigned error, index, mask, value; scanf("%63s %u %u %u %u", name, &error, &index, &mask, &value) == 5;) {
    int call = seccomp_syscall_resolve_name(name);
    uint32_t action = error ? SECCOMP_RET_ERRNO | error : SECCOMP_RET_ALLOW;
    struct Comparison comparison = {index, MASKED_EQUAL, mask, value};
    if (call != -1 && (errno = -seccomp_rule_add_array(filter, action, call, mask != 0, &comparison))) fail(name);
  }
  if ((errno = -seccomp_export_bpf(filter, 1))) fail("libseccomp");
  return 0;
}
