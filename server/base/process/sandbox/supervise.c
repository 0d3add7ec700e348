// supervise FILTER MOST_PROCESSES landlock|namespaces [-r|-w|-s PATH]... -- COMMAND...
// Runs the command under the policy, answers its seccomp filter, and leaves none of its processes alive.
#include "sandbox.h"
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>

// Sends this descriptor over a socket, or receives one where it is -1.
static int transfer(int socket, int file) {
  union {
    struct cmsghdr header;
    char room[CMSG_SPACE(sizeof file)];
  } rights = {.header = {.cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
  struct iovec byte = {&(char){0}, 1};
  struct msghdr message = {.msg_iov = &byte, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
  memcpy(CMSG_DATA(&rights.header), &file, sizeof file);
  if ((file < 0 ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, 0)) != 1) return -1;
  memcpy(&file, CMSG_DATA(&rights.header), sizeof file);
  return file;
}

static _Noreturn void runCommand(char **command, const struct Policy *policy, int supervisor) {
  // In a session of its own, it can join no process group of the user's.
  setsid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  close(CONTROL), fcntl(LOG, F_SETFD, FD_CLOEXEC);
  // bubblewrap sets it. Its length would move the stack from run to run.
  unsetenv("PWD");
  if (transfer(supervisor, restrictSelf(policy)) < 0) fail("sendmsg");
  execvp(*command, command);
  perror(*command);
  _exit(errno == ENOENT ? 127 : 126);
}

// Returns the command's wait status, or that of a kill once the launcher is gone.
static int serve(pid_t child, int listener, int deaths, const struct Policy *policy) {
  struct pollfd sources[] = {{CONTROL, POLLIN, 0}, {deaths, POLLIN, 0}, {listener, POLLIN, 0}};
  for (int status, number;;) {
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG | __WALL)) > 0;)
      if (ended == child && !WIFSTOPPED(status)) return status;
    if (poll(sources, 3, -1) < 0) continue;
    if (sources[0].revents) {
      if (recv(CONTROL, &number, sizeof number, 0) <= 0) return SIGKILL;
      kill(child, number);
    }
    if (sources[1].revents && read(deaths, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) < 0) continue;
    if (sources[2].revents & POLLIN) answerNotification(listener, policy);
    else if (sources[2].revents) sources[2].fd = -1;
  }
}

// Orphans become our children, and none can fork any more, since nobody answers the filter.
static void endDescendants(void) {
  for (pid_t ended; (ended = waitpid(-1, 0, WNOHANG | __WALL)) >= 0;)
    if (!ended) signalDescendants(SIGKILL), usleep(500);
}

int main(int count, char **words) {
  if (count < 6) return 2;
  const struct Policy policy = {words[1], atoi(words[2]), !strcmp(words[3], "landlock"), words + 4};
  char **command = policy.paths;
  FOR_EACH_PATH(pair, &policy) command = pair + 2;

  // Faultline kills the launcher's whole session, and this process has to clean up after that.
  setsid();
  if (prctl(PR_SET_CHILD_SUBREAPER, 1)) fail("PR_SET_CHILD_SUBREAPER");
  // Descendants are found there.
  if (access("/proc/self/stat", R_OK)) fail("/proc");
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) fail("socketpair");
  pid_t child = fork();
  if (child < 0) fail("fork");
  if (child == 0) close(ends[0]), runCommand(command + 1, &policy, ends[1]);
  close(ends[1]);

  // Landlock's rule for /proc/self holds only while the kernel keeps that folder in memory.
  char folder[32];
  snprintf(folder, sizeof folder, "/proc/%d", child);
  open(folder, O_PATH);
  // So that the command cannot attach to us.
  prctl(PR_SET_DUMPABLE, 0);
  sigset_t blocked;
  sigemptyset(&blocked), sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, 0);
  int deaths = signalfd(-1, &blocked, SFD_NONBLOCK);
  int status = serve(child, transfer(ends[0], -1), deaths, &policy);
  endDescendants();
  send(CONTROL, &status, sizeof status, MSG_NOSIGNAL);
  return 0;
}
