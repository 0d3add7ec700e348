// The system calls that a confined process may make. `notifications.c` decides or denies all others.
import { constants } from 'node:fs';
import { constants as system } from 'node:os';
import type { Policy } from './policy';

const names = (text: string) => text.trim().split(/\s+/);

/** They reach only the caller itself, its children, and files that the sandbox lets it open. */
const harmless = names(`
  read write close mmap mmap2 munmap mprotect brk futex futex_time64 futex_waitv mremap madvise msync mincore mlock
  munlock mlockall munlockall membarrier memfd_create pkey_alloc pkey_free pkey_mprotect get_mempolicy set_mempolicy
  mbind map_shadow_stack cacheflush riscv_flush_icache riscv_hwprobe

  readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek _llseek sendfile sendfile64 copy_file_range splice
  fstat fstat64 statfs statfs64 fstatfs fstatfs64 getdents getdents64 readlink readlinkat getcwd fchdir umask flock
  ftruncate ftruncate64 fallocate fsync fdatasync fadvise64 fadvise64_64 readahead link linkat
  dup dup2 dup3 close_range pipe pipe2 eventfd eventfd2 poll ppoll ppoll_time64 select _newselect pselect6
  pselect6_time64 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait epoll_pwait2
  sendto sendmsg recvfrom recvmsg shutdown getsockname getpeername getsockopt setsockopt

  exit exit_group wait4 waitid waitpid execveat getpid getppid gettid getpgid getpgrp getsid setpgid setsid
  getuid geteuid getgid getegid getresuid getresgid getgroups getuid32 geteuid32 getgid32 getegid32 getresuid32
  getresgid32 getgroups32 capget getrlimit ugetrlimit setrlimit getrusage getpriority times uname sysinfo getrandom
  getcpu prctl arch_prctl personality set_tid_address set_robust_list set_thread_area get_thread_area set_tls rseq
  sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_getattr sched_get_priority_max
  sched_get_priority_min

  rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait rt_sigtimedwait_time64 sigaction
  sigprocmask sigreturn sigaltstack signalfd signalfd4 restart_syscall pause alarm getitimer setitimer
  time gettimeofday nanosleep clock_gettime clock_gettime64 clock_getres clock_getres_time64 clock_nanosleep
  clock_nanosleep_time64 timer_create timer_delete timer_getoverrun timer_gettime timer_gettime64 timer_settime
  timer_settime64 timerfd_create timerfd_gettime timerfd_settime`);

/** make starts each command with these. Without capabilities, they choose only among the caller's own ids. */
const resettingIds = names('setresuid setresgid setresuid32 setresgid32');

/** The supervisor logs these for a process whose paths are logged. */
const takingPaths = names(`execve access faccessat faccessat2 chdir stat stat64 lstat lstat64 newfstatat fstatat64 statx
  creat mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2`);

/** Libraries try these, and do without. A filter cannot read the structures that the first two take. */
const absent = names('clone3 openat2 fchmodat2 pidfd_open io_uring_setup');
const unsupported = ['get', 'set', 'list', 'remove'].flatMap((verb) => ['', 'l', 'f'].map((on) => `${on}${verb}xattr`));

/** All but F_SETOWN and F_SETOWN_EX, which send signals, and leases, which hold up other processes. */
const fcntlCommands = [0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14, 36, 37, 38, 1030, 1031, 1032, 1033, 1034];
/** FIONREAD, FIONBIO, FIONCLEX and FIOCLEX. Any other request is answered as by a plain file. */
const ioctlRequests = [0x541b, 0x5421, 0x5450, 0x5451];
const unixDomain = 1;
const wholeWord = 2 ** 32 - 1;

const rule = (name: string, error = 0, index = 0, mask = 0, value = 0) => [name, error, index, mask, value].join(' ');
const allow = (name: string) => rule(name);
const allowIf = (name: string, index: number, value: number, mask = wholeWord) => rule(name, 0, index, mask, value);

const opening = (name: string, flags: number) => [
  allowIf(name, flags, 0, constants.O_TRUNC),
  ...[constants.O_WRONLY, constants.O_RDWR].map((mode) => allowIf(name, flags, mode, 3)),
];

/** A rule can only test for equality, so there is one for each bit in which a signal can differ from SIGCHLD. */
const handlingOtherSignals = [1, 2, 4, 8, 16, 32, 64].map((bit) =>
  allowIf('rt_sigaction', 0, ~system.signals.SIGCHLD & bit, bit),
);

/** As `compile-filter.c` reads them. */
export function filterRules({ logsPaths, may }: Policy): string {
  return [
    ...[...harmless, ...resettingIds].map(allow),
    ...absent.map((name) => rule(name, system.errno.ENOSYS)),
    ...unsupported.map((name) => rule(name, system.errno.ENOTSUP)),
    ...fcntlCommands.flatMap((command) => ['fcntl', 'fcntl64'].map((name) => allowIf(name, 1, command))),
    ...ioctlRequests.map((request) => allowIf('ioctl', 1, request)),
    allowIf('prlimit64', 0, 0),
    ...handlingOtherSignals,
    ...(logsPaths ? [] : [...takingPaths.map(allow), ...opening('open', 1), ...opening('openat', 2)]),
    ...(may.includes('make links') ? names('symlink symlinkat').map(allow) : []),
    ...(may.includes('trace') ? [allow('ptrace')] : []),
    ...(may.includes('use Unix sockets')
      ? [allowIf('socket', 0, unixDomain), ...names('bind listen accept accept4 connect').map(allow)]
      : []),
  ].join('\n');
}
