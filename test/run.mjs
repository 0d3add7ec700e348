// `npm test`: installs what is missing, and then runs every check. With --gcc, it builds and tests an instrumented GCC.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

// In addition to those that `faultline prepare` installs for itself.
const systemPackages = ['cmake', 'ninja-build', 'g++', 'gcc-12', 'gdb', 'git', 'parallel', 'llvm-22'];
systemPackages.push('bubblewrap', 'cvise', 'make', 'lldb-19', 'qemu-user', 'libstdc++-12-dev-arm64-cross');
systemPackages.push('libc6-dev-riscv64-cross', 'libgcc-12-dev-riscv64-cross', 'mlir-19-tools');

const isGcc = process.argv[2] === '--gcc';
// Preparing changes the default toolchain, so the tests keep out of the user's cache.
const cache =
  process.env.FAULTLINE_TEST_CACHE ??
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), isGcc ? 'faultline-test-gcc' : 'faultline-test');
const env = { ...process.env, FAULTLINE_CACHE: cache, FAULTLINE_E2E_CACHE: cache, DEBIAN_FRONTEND: 'noninteractive' };

function run(file, ...args) {
  const { status } = spawnSync(file, args, { env, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

const isInstalled = (name) =>
  spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], { encoding: 'utf8' }).stdout ===
  'installed';
// The tests need an old LLVM too, and Debian 13 has none before 17.
const oldLlvm = /^VERSION_ID="12"/m.test(readFileSync('/etc/os-release', 'utf8')) ? 'llvm-16' : 'llvm-17';
const missing = [...systemPackages, oldLlvm].filter((name) => !isInstalled(name));
if (missing.length > 0) {
  console.error(`Installing ${missing.join(' ')}`);
  const aptGet = [...(process.getuid() === 0 ? [] : ['sudo']), 'apt-get', '-qq'];
  run(...aptGet, 'update');
  run(...aptGet, 'install', '--yes', '--no-install-recommends', ...missing);
}

run('npm', 'run', '--silent', 'build');
if (isGcc) {
  run(process.execPath, 'dist/cli.js', 'prepare', '--gcc', '--yes');
  run('npx', 'vitest', 'run', '--project', 'gcc');
  process.exit(0);
}
// Each keeps one core busy.
const checks = ['typecheck', 'lint', 'format:check'].map((script) =>
  once(spawn('npm', ['run', '--silent', script], { env, stdio: 'inherit' }), 'exit'),
);
if ((await Promise.all(checks)).some(([status]) => status !== 0)) process.exit(1);
run(process.execPath, 'dist/cli.js', 'prepare', '--libraries', 'InstCombine', '--yes');
run('npx', 'vitest', 'run', '--project=!gcc', ...process.argv.slice(2));
