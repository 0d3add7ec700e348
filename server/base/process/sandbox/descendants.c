// Finds the supervisor's descendants in /proc. It is their subreaper, so none can leave its tree.
#include "sandbox.h"
#include <dirent.h>

struct Process {
  int parent, threads;
};

static struct Process processOf(pid_t pid) {
  struct Process process = {0, 0};
  char text[1024];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int file = open(text, O_RDONLY);
  ssize_t size = read(file, text, sizeof text - 1);
  close(file);
  text[size > 0 ? size : 0] = 0;
  // 4242 (any name) S 4200 4242 4100 …
  const char *fields = strrchr(text, ')');
  const char *format = ") %*c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %d";
  if (fields) sscanf(fields, format, &process.parent, &process.threads);
  return process;
}

int isDescendant(pid_t pid) {
  for (pid_t self = getpid(); pid > 1;)
    if ((pid = processOf(pid).parent) == self) return 1;
  return 0;
}

int signalDescendants(int number) {
  int threads = 0;
  DIR *folder = opendir("/proc");
  if (!folder) fail("/proc");
  for (struct dirent *entry; (entry = readdir(folder));) {
    pid_t pid = atoi(entry->d_name);
    if (!isDescendant(pid)) continue;
    threads += processOf(pid).threads;
    kill(pid, number);
  }
  closedir(folder);
  return threads;
}
