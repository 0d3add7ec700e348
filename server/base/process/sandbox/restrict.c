// Takes a process's rights away for good: its capabilities, files through Landlock, and system calls through seccomp.
#include "sandbox.h"
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/securebits.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

// Landlock up to its ABI 2, which is Debian 12's. Older systems lack its header, and can still use bubblewrap.
enum { CREATE_RULESET = 444, ADD_RULE, RESTRICT_SELF, GET_VERSION = 1, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_DIR = 8, REFER = 1 << 13 };

enum { WAIT_KILLABLE_RECV = 1 << 5 };

static void restrictFiles(const struct Policy *policy) {
  long version = syscall(CREATE_RULESET, 0, 0, GET_VERSION);
  uint64_t all = (REFER - 1) | (version > 1 ? REFER : 0);
  int ruleset = syscall(CREATE_RULESET, &all, sizeof all, 0);
  if (ruleset < 0) fail("Landlock");
  FOR_EACH_PATH(pair, policy) {
    struct __attribute__((packed)) {
      uint64_t rights;
      int32_t file;
    } rule = {pair[0][1] == 'r' ? EXECUTE | READ_FILE | READ_DIR : all, open(pair[1], O_PATH | O_CLOEXEC)};
    struct stat status;
    if (fstat(rule.file, &status)) continue;
    if (!S_ISDIR(status.st_mode)) rule.rights &= EXECUTE | WRITE_FILE | READ_FILE;
    if (syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0)) fail(pair[1]);
    close(rule.file);
  }
  if (syscall(RESTRICT_SELF, ruleset, 0)) fail("Landlock");
}

int restrictSelf(const struct Policy *policy) {
  static struct sock_filter code[BPF_MAXINSNS];
  ssize_t size = read(open(policy->filter, O_RDONLY | O_CLOEXEC), code, sizeof code);
  if (size <= 0) fail(policy->filter);
  // With no new privileges, even root does not get its capabilities back from exec.
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) fail("PR_SET_NO_NEW_PRIVS");
  if (policy->usesLandlock) restrictFiles(policy);
  // Otherwise root's exec would count as a gain in rights, which turns random addresses back on.
  prctl(PR_SET_SECUREBITS, SECBIT_NOROOT);
  struct __user_cap_data_struct none[2] = {{0}};
  if (syscall(SYS_capset, &(struct __user_cap_header_struct){_LINUX_CAPABILITY_VERSION_3, 0}, none)) fail("capset");
  // Without the second flag, kernels before 5.16 slow the process down with mitigations.
  int flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_SPEC_ALLOW;
  struct sock_fprog filter = {size / sizeof *code, code};
  // From Linux 5.19, a signal need not interrupt a call that the supervisor is already answering.
  int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags | WAIT_KILLABLE_RECV, &filter);
  if (listener < 0) listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
  if (listener < 0) fail("seccomp's user notification");
  return listener;
}
