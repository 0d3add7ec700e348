// Translates clang's flags for opt, llc and the linker.

/** What a clang command means for `opt`, `llc` and the linker, once its compile is taken apart. */
export function stageFlags(args: readonly string[]) {
  const llvm = args.flatMap((arg, index) => {
    if (args[index - 1] === '-mllvm' && arg !== '-Xclang') return [arg];
    if (args[index - 1] === '-Xclang' && args[index - 2] === '-mllvm') return [arg];
    return arg.startsWith('-mllvm=') ? [arg.slice('-mllvm='.length)] : [];
  });
  const level = args.findLast((arg) => /^-O(\d*|[sgz]|fast)$/.test(arg))?.slice(2) ?? '0';
  const codegenLevel = { '': '1', g: '1', s: '2', z: '2', fast: '3' }[level] ?? String(Math.min(Number(level), 3));
  // A printed pipeline does not say that -O3 inlines more.
  const inlining = codegenLevel === '3' && !llvm.join().includes('inline') ? ['-inlinedefault-threshold=250'] : [];
  const isStatic = args.some((arg) => /^-(fno-pi[ce]|no-pie)$/i.test(arg));
  const linking = /^-(l.|L.|m(32|64|x32)$|static|pthread$|fopenmp|fsanitize=|no-pie$|stdlib=|-target=|-sysroot=)/;
  const target = args.flatMap((arg, index) => (args[index - 1] === '-target' ? [`--target=${arg}`] : []));
  return {
    opt: [...llvm, ...inlining],
    llc: [`-O${codegenLevel}`, `-relocation-model=${isStatic ? 'static' : 'pic'}`, ...llvm],
    link: [...args.filter((arg) => linking.test(arg)), ...target, ...(isStatic ? ['-no-pie'] : [])],
  };
}

/** The same command without optimisation. */
export function unoptimised(args: readonly string[]): string[] {
  const isLlvmFlag = (index: number) => args[index]!.startsWith('-mllvm') || args[index - 1] === '-mllvm';
  return withoutLto([...args.filter((arg, index) => !/^--?O/.test(arg) && !isLlvmFlag(index)), '-O0']);
}

export type LtoMode = 'full' | 'thin';

export function ltoModeOf(args: readonly string[]): LtoMode | undefined {
  const flag = args.findLast((arg) => /^-(flto(=.*)?|fno-lto)$/.test(arg)) ?? '-fno-lto';
  return flag === '-fno-lto' ? undefined : flag === '-flto=thin' ? 'thin' : 'full';
}

/** The same command for a file that is compiled on its own. */
export const withoutLto = (args: readonly string[]) =>
  args.filter(
    (arg) => !/^-f(lto\b.*|whole-program-vtables|virtual-function-elimination|(fat|unified)-lto.*)$/.test(arg),
  );

/** What the linker's passes run under, as the flags of a compile. The driver hands on its level, but no `-mllvm`. */
export function linkTimeFlags(args: readonly string[]): string[] {
  const linker = args.flatMap((arg, index) =>
    arg.startsWith('-Wl,') ? arg.split(',').slice(1) : args[index - 1] === '-Xlinker' ? [arg] : [],
  );
  const ownLevel = linker.findLast((arg) => /^--?(lto-|plugin-opt=)O[0-3]$/.test(arg))?.at(-1);
  const level = args.some((arg) => arg.startsWith('-O')) ? stageFlags(args).llc[0]! : '-O2';
  const llvm = linker.flatMap((arg, index) =>
    /^--?mllvm$/.test(linker[index - 1] ?? '') ? arg : (/^--?(?:mllvm|plugin-opt)=(-.*)/s.exec(arg)?.[1] ?? []),
  );
  const placement = args.filter((arg) => /^-(fno-pi[ce]|no-pie)$/i.test(arg));
  return [ownLevel ? `-O${ownLevel}` : level, ...placement, ...llvm.map((flag) => `-mllvm=${flag}`)];
}
