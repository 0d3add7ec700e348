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
  return [...args.filter((arg, index) => !/^-O/.test(arg) && !isLlvmFlag(index)), '-O0'];
}
