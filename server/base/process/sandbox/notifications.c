// Decides the system calls that a filter cannot decide from their arguments alone, and logs what denials.ts reads.
// No call goes on because of what the command's memory holds, as another thread could change that meanwhile.
#include "sandbox.h"
#include <limits.h>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>

// From libseccomp, whose header few systems have installed.
char *seccomp_syscall_resolve_num_arch(uint32_t architecture, int number);

// An answer is GO_ON, 0 for a call that we have made ourselves, an error number, or RESULT minus a descriptor.
enum { GO_ON = -1, RESULT = -2, NONE = -1, MOST_LOGGED_BYTES = 1 << 18 };

struct Call {
  const char *name;
  int listener;
  __u64 id;
  pid_t caller;
  __u32 architecture;
  const __u64 *args;
  const struct Policy *policy;
  // Which of its arguments is a path. The one before it, if there is one, is the folder that it starts from.
  int path;
};

// A record is a letter and a text that ends in a zero byte.
static void record(char kind, const char *text) {
  static size_t logged[128];
  if ((logged[(int)kind] += strlen(text) + 2) < MOST_LOGGED_BYTES) dprintf(LOG, "%c%s%c", kind, text, 0);
}

static int deny(const struct Call *call) { return record('c', call->name), EPERM; }

static int readMemory(const struct Call *call, __u64 address, void *buffer, size_t size) {
  char path[32];
  snprintf(path, sizeof path, "/proc/%d/mem", call->caller);
  int file = open(path, O_RDONLY);
  ssize_t count = pread(file, buffer, size, address);
  close(file);
  return count > 0;
}

// As a path that means the same to us.
static int pathOf(const struct Call *call, char path[static 2 * PATH_MAX]) {
  char given[PATH_MAX] = "";
  __u64 address = call->path == NONE ? 0 : call->args[call->path];
  if (address && !readMemory(call, address, given, sizeof given - 1)) return 0;
  int folder = call->path == 0 ? AT_FDCWD : (int)call->args[0];
  if (*given == '/') strcpy(path, given);
  else if (folder == AT_FDCWD) sprintf(path, "/proc/%d/cwd/%s", call->caller, given);
  else sprintf(path, "/proc/%d/fd/%d%s%s", call->caller, folder, *given ? "/" : "", given);
  return 1;
}

static int logPath(const struct Call *call, char kind) {
  char path[2 * PATH_MAX];
  if (pathOf(call, path)) record(kind, path);
  return GO_ON;
}

static int onRead(const struct Call *call) { return logPath(call, 'r'); }

static int onWrite(const struct Call *call) { return logPath(call, 'w'); }

// Landlock's rule for /proc/self covers only the first process. Its children need theirs too, as for their stack's bounds.
static int openOwnStatus(const struct Call *call) {
#ifdef SECCOMP_IOCTL_NOTIF_ADDFD
  char path[2 * PATH_MAX], name[32], more;
  if (!pathOf(call, path) || sscanf(path, "/proc/self/%31[a-z]%c", name, &more) != 1) return GO_ON;
  sprintf(path, "/proc/%d/%s", call->caller, name);
  int file = open(path, O_RDONLY | O_NOFOLLOW);
  struct seccomp_notif_addfd copy = {.id = call->id, .srcfd = file, .newfd_flags = O_CLOEXEC};
  int number = ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ADDFD, &copy);
  close(file);
  if (number >= 0) return RESULT - number;
#endif
  return GO_ON;
}

// Before its ABI 3, Landlock lets a file be emptied that is not opened for writing.
static int onOpen(const struct Call *call) {
  int flags = call->args[call->path + 1], mode = flags & O_ACCMODE, writes = mode == O_WRONLY || mode == O_RDWR;
  logPath(call, writes || flags & (O_CREAT | O_TRUNC) ? 'w' : 'r');
  if (writes) return GO_ON;
  return flags & O_TRUNC ? EACCES : call->policy->usesLandlock ? openOwnStatus(call) : GO_ON;
}

static int isInOwnFolder(const char *descriptor, const struct Policy *policy) {
  char real[PATH_MAX] = "";
  if (readlink(descriptor, real, sizeof real - 1) < 0) return 0;
  FOR_EACH_PATH(pair, policy) {
    size_t length = strlen(pair[1]);
    if (pair[0][1] == 'w' && !strncmp(real, pair[1], length) && (real[length] == '/' || !real[length])) return 1;
  }
  return 0;
}

// Landlock does not guard modes and times. So we open the file, see where it lies, and change it ourselves.
static int onModeOrTimes(const struct Call *call) {
  char path[2 * PATH_MAX], descriptor[32];
  int file = pathOf(call, path) ? open(path, O_PATH) : -1;
  if (file < 0) return errno;
  snprintf(descriptor, sizeof descriptor, "/proc/self/fd/%d", file);
  __u64 value = call->args[call->path == NONE ? 1 : call->path + 1];
  struct timespec times[2];
  errno = 0;
  if (!isInOwnFolder(descriptor, call->policy)) errno = deny(call);
  else if (strstr(call->name, "chmod")) chmod(descriptor, value & 0777);
  else if (!value || readMemory(call, value, times, sizeof times)) utimensat(AT_FDCWD, descriptor, value ? times : 0, 0);
  int answer = errno;
  close(file);
  return answer;
}

// RLIMIT_NPROC does not hold root, and counts all of the user's processes. Counting is slow, so it waits for the limit.
static int onFork(const struct Call *call) {
  static int atMost = 1;
  if (!strcmp(call->name, "clone") && call->args[0] & CLONE_NEWUSER) return deny(call);
  if (atMost >= call->policy->mostProcesses) atMost = signalDescendants(0);
  if (atMost >= call->policy->mostProcesses) return record('p', ""), EAGAIN;
  atMost++;
  return GO_ON;
}

// A signal interrupts a call that waits for us, even a fork, which never fails so otherwise. A shell then gives up in
// the middle of a pipeline, as its first command ends. So a handler of SIGCHLD gets SA_RESTART.
static int onChildHandler(const struct Call *call) {
  if (!call->args[1]) return GO_ON;
  __u64 address = call->args[1] + (call->architecture & __AUDIT_ARCH_64BIT ? 8 : 4);
  __u32 flags;
  // Once the caller has died, its id may be another's.
  if (!readMemory(call, address, &flags, sizeof flags) || ioctl(call->listener, SECCOMP_IOCTL_NOTIF_ID_VALID, &call->id))
    return GO_ON;
  flags |= SA_RESTART;
  struct iovec ours = {&flags, sizeof flags}, theirs = {(void *)address, sizeof flags};
  process_vm_writev(call->caller, &ours, 1, &theirs, 1, 0);
  return GO_ON;
}

// A negative number names a process group by its leader.
static int onOtherProcess(const struct Call *call) {
  pid_t target = call->args[0];
  if (target == 0 || (target != INT_MIN && isDescendant(abs(target)))) return GO_ON;
  return kill(target, 0) && errno == ESRCH ? ESRCH : deny(call);
}

// One of a pair of datagram sockets could send to any other socket.
static int onSocketPair(const struct Call *call) {
  int type = call->args[1] & ~(SOCK_CLOEXEC | SOCK_NONBLOCK);
  return call->args[0] == AF_UNIX && (type == SOCK_STREAM || type == SOCK_SEQPACKET) ? GO_ON : deny(call);
}

static int onDeviceRequest(const struct Call *call) { return (void)call, ENOTTY; }

static const struct {
  const char *names;
  int (*answer)(const struct Call *);
  int path;
} handlers[] = {
    {" fork vfork clone ", onFork, NONE},
    {" kill tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo prlimit64 sched_setaffinity ", onOtherProcess, NONE},
    {" rt_sigaction ", onChildHandler, NONE},
    {" socketpair ", onSocketPair, NONE},
    {" ioctl ", onDeviceRequest, NONE},
    {" fchmod ", onModeOrTimes, NONE},
    {" chmod ", onModeOrTimes, 0},
    {" fchmodat utimensat ", onModeOrTimes, 1},
    {" open ", onOpen, 0},
    {" openat ", onOpen, 1},
    {" execve access chdir stat stat64 lstat lstat64 ", onRead, 0},
    {" faccessat faccessat2 newfstatat fstatat64 statx ", onRead, 1},
    {" creat mkdir rmdir unlink rename ", onWrite, 0},
    {" mkdirat unlinkat renameat renameat2 ", onWrite, 1},
};

static int answerTo(struct Call call) {
  char word[64];
  snprintf(word, sizeof word, " %s ", call.name);
  for (size_t i = 0; i < sizeof handlers / sizeof *handlers; i++)
    if (strstr(handlers[i].names, word)) return call.path = handlers[i].path, handlers[i].answer(&call);
  return deny(&call);
}

void answerNotification(int listener, const struct Policy *policy) {
  struct seccomp_notif request = {0};
  if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request)) return;
  char *name = seccomp_syscall_resolve_num_arch(request.data.arch, request.data.nr);
  // A call that is newer than libseccomp is taken for one that the kernel lacks, so that libraries fall back.
  struct Call call = {name, listener, request.id, request.pid, request.data.arch, request.data.args, policy, NONE};
  int answer = name ? answerTo(call) : ENOSYS;
  free(name);
  struct seccomp_notif_resp response = {.id = request.id};
  if (answer == GO_ON) response.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  else if (answer <= RESULT) response.val = RESULT - answer;
  else response.error = -answer;
  ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &response);
}
