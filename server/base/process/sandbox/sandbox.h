// What the programs of the sandbox share. launch.c starts supervise.c, through bubblewrap where that works.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// The supervisor inherits these descriptors. The control socket brings signals to it, and takes the wait status back.
enum { CONTROL = 3, LOG = 4 };

// index.ts knows the sandbox's own failures by this status and this prefix, or by the log where a test script ran it.
static inline _Noreturn void fail(const char *what) {
  const char *why = strerror(errno);
  fprintf(stderr, "faultline-sandbox: %s: %s\n", what, why);
  dprintf(LOG, "f%s: %s%c", what, why, 0);
  _exit(125);
}

struct Policy {
  const char *filter;
  int mostProcesses, usesLandlock;
  // Pairs of words, up to "--": -r to read a path, -w for a folder of the command's own, and -s to write elsewhere.
  char **paths;
};

#define FOR_EACH_PATH(pair, policy) for (char **pair = (policy)->paths; strcmp(*pair, "--"); pair += 2)

// restrict.c. Returns the descriptor on which the filter's notifications arrive.
int restrictSelf(const struct Policy *policy);

// notifications.c
void answerNotification(int listener, const struct Policy *policy);

// descendants.c
int isDescendant(pid_t pid);
// Sends each a signal, which may be 0, and returns how many threads they have.
int signalDescendants(int number);
