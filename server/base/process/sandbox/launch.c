// launch [--fsize=N] [--as=N] [--cpu=N] [-R] LOG COMMAND...
// Stands for the confined program outside the sandbox: it passes signals on, and ends as the program did. bubblewrap
// alone reports SIGSEGV and exit(139) alike. When this process dies, the supervisor sees that and ends the run.
#include "sandbox.h"
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static int control;

static void passOn(int number) { send(control, &number, sizeof number, MSG_NOSIGNAL | MSG_DONTWAIT); }

// A test script may have left files open, which the program could use.
static void closeFrom(int first) {
#ifdef SYS_close_range
  if (!syscall(SYS_close_range, first, ~0u, 0)) return;
#endif
  for (int file = first; file < 1 << 16; file++) close(file);
}

// These are the options of prlimit and setarch.
static void applyOption(const char *option) {
  const char *formats[] = {[RLIMIT_FSIZE] = "--fsize=%llu", [RLIMIT_AS] = "--as=%llu", [RLIMIT_CPU] = "--cpu=%llu"};
  unsigned long long value;
  for (size_t resource = 0; resource < sizeof formats / sizeof *formats; resource++)
    if (formats[resource] && sscanf(option, formats[resource], &value) == 1)
      setrlimit(resource, &(struct rlimit){value, value});
  // Containers often forbid this.
  if (!strcmp(option, "-R")) personality(ADDR_NO_RANDOMIZE);
}

int main(int count, char **words) {
  for (; count > 1 && *words[1] == '-'; count--) applyOption(*++words);
  if (count < 3) return 2;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  closeFrom(CONTROL);
  // Descriptors are handed out in order, so the standard ones must be taken.
  for (int file = 0; file < CONTROL; file++)
    if (fcntl(file, F_GETFD) < 0) open("/dev/null", O_RDWR);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends)) fail("socketpair");
  control = fcntl(ends[1], F_DUPFD_CLOEXEC, LOG + 1);
  close(ends[1]);
  if (open(words[1], O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, 0600) != LOG) fail(words[1]);

  pid_t child = fork();
  if (child < 0) fail("fork");
  if (child == 0) execv(words[2], words + 2), fail(words[2]);
  close(CONTROL);
  const int passed[] = {SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, 0};
  for (const int *number = passed; *number; number++) signal(*number, passOn);

  int status;
  waitpid(child, 0, 0);
  // Signals that the supervisor never read make the first call fail.
  if (recv(control, &status, sizeof status, 0) <= 0 && recv(control, &status, sizeof status, 0) <= 0)
    errno = ESRCH, fail("the supervisor");
  if (WIFEXITED(status)) return WEXITSTATUS(status);
  signal(WTERMSIG(status), SIG_DFL);
  raise(WTERMSIG(status));
  return 128 + WTERMSIG(status);
}
