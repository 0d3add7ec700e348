// Rewrites flags that an older compiler refuses.

export interface OlderFlags {
  args: string[];
  /** What was done, as in "-std=c23 as -std=c2x". */
  change: string;
  /** Whether they mean just what they meant. */
  exact: boolean;
}

const unknownOption =
  /(?:Unknown command line argument|unknown argument:?|unrecognized command[- ]line option) ['‘](-[^'’\n]+)['’]|invalid value '[^']*' in '(-std=[^']+)'/;
// invalid SimplifyCFG pass parameter 'switch-to-arithmetic'
const unknownParameter = /invalid [\w -]+ parameter '([^'\n]+)'/;
// unknown function pass 'drop-unnecessary-assumes'
const unknownPass = /unknown (?:\w+ )?pass (?:name )?'([^'\n]+)'/;
// /usr/include/stdint.h:26:10: fatal error: 'bits/libc-header-start.h' file not found
const hostHeader = /^\/usr\/include\/.*fatal error: '.*' file not found/m;

// unknown target CPU 'z16'   unsupported option '-mcpu=' for target   bad value ‘znver5’ for ‘-march=’ switch
const unknownProcessor =
  /unknown target CPU|unsupported option '-mcpu=' for target|(bad value .* for .-m(?:arch|tune)=)/;
const targetsByProcessor: [RegExp, string][] = [
  [/^(z|arch)\d/, 's390x-linux-gnu'],
  [/^(armv[89]|neoverse|apple-|a64fx|ampere|cortex-(a[57]\d|x))/, 'aarch64-linux-gnu'],
  [/^rv64/, 'riscv64-linux-gnu'],
  [/^(pwr|power)\d/, 'powerpc64le-linux-gnu'],
];

/** Standards go by another name until they are published. */
const draftNames: Record<string, string> = { '23': '2x', '++20': '++2a', '++23': '++2b', '++26': '++2c' };

/** Flags without the one thing that a compiler's complaint names. Undefined where nothing would be left to run. */
export function olderFlags(args: string[], complaint: string, mustRun = false): OlderFlags | undefined {
  const older =
    withoutOption(args, complaint) ??
    forOtherProcessor(args, complaint, mustRun) ??
    withoutPartOfPipeline(args, complaint) ??
    withoutHostHeaders(args, complaint);
  return older && older.args.length > 0 && older.args.join('\0') !== args.join('\0') ? older : undefined;
}

function withoutOption(args: string[], complaint: string): OlderFlags | undefined {
  const [, named, standard] = unknownOption.exec(complaint) ?? [];
  const option = named ?? standard;
  const at = args.findIndex((arg, index) => arg === option || `${arg}=${args[index + 1]}` === option);
  if (!option || at < 0) return undefined;
  const [, dialect, year = ''] = /^(-std=(?:c|gnu))(.*)/.exec(option) ?? [];
  if (dialect && Object.hasOwn(draftNames, year)) {
    const draft = dialect + draftNames[year];
    return { args: args.with(at, draft), change: `${option} as ${draft}`, exact: true };
  }
  const isValue = (word = '-') => !word.startsWith('-');
  const isForwarded = /^(-mllvm|-Xclang)$/.test(args[at - 1] ?? '');
  // -mllvm -threshold -mllvm 4
  const valueAt = at + (isForwarded ? 2 : 1);
  const hasValue =
    !args[at]!.includes('=') && isValue(args[valueAt]) && (!isForwarded || args[at + 1] === args[at - 1]);
  const kept = [...args.slice(0, at - Number(isForwarded)), ...args.slice((hasValue ? valueAt : at) + 1)];
  return { args: kept, change: `${option} left out`, exact: false };
}

/** Someone who works on another kind of machine names no target. A program that `mustRun` is built for this one. */
function forOtherProcessor(args: string[], complaint: string, mustRun: boolean): OlderFlags | undefined {
  const match = unknownProcessor.exec(complaint);
  const choices = args.filter((arg) => /^-m(arch|cpu|tune)=/.test(arg));
  const option = choices.find((arg) => complaint.split('\n', 1)[0]!.includes(arg.split('=')[1]!)) ?? choices[0];
  if (!match || !option) return undefined;
  const target = targetsByProcessor.find(([names]) => names.test(option.split('=')[1]!))?.[1];
  const isGcc = match[1] !== undefined;
  if (target && !mustRun && !isGcc && !isForOtherTarget(args)) {
    const flag = `--target=${target}`;
    return { args: [flag, ...args], change: `${flag}, which ${option} implies`, exact: true };
  }
  return { args: args.filter((arg) => arg !== option), change: `${option} left out`, exact: false };
}

function withoutPartOfPipeline(args: string[], complaint: string): OlderFlags | undefined {
  const parameter = unknownParameter.exec(complaint)?.[1];
  const pass = unknownPass.exec(complaint)?.[1];
  const at = args.findIndex(
    (arg, index) => /^--?(p|passes)=/.test(arg) || /^--?(p|passes)$/.test(args[index - 1] ?? ''),
  );
  if (at < 0 || !(parameter ?? pass)) return undefined;
  const [, option = '', pipeline = ''] = /^(--?\w+=)?(.*)/s.exec(args[at]!)!;
  const isIt = (each: string) => each === parameter || each === `no-${parameter}`;
  // A pass that took no parameters then is called unknown as a whole.
  const bare = pass?.includes('<') ? pass.slice(0, pass.indexOf('<')) : '';
  const kept = (list: string) => list.split(';').filter((each) => !isIt(each));
  let older = parameter
    ? pipeline.replace(/<([^<>]*)>/g, (_, list: string) => `<${kept(list).join(';')}>`).replaceAll('<>', '')
    : pipeline.replace(/[^,()]+(?![^,()]*\()/g, (each) => (each === pass ? bare : each));
  for (let before = ''; before !== older;) {
    before = older;
    older = older.replace(/[^,()]*\(\)/g, '').replace(/(?<=^|[(,]),|,(?=\)|$)/g, '');
  }
  const what = parameter ? `the pass parameter ${parameter}` : bare ? `the parameters of ${pass}` : `the pass ${pass}`;
  return older ? { args: args.with(at, option + older), change: `${what} left out`, exact: false } : undefined;
}

/** Without a sysroot, clang's own stdint.h and the like go on to this machine's, which suit no other target. */
function withoutHostHeaders(args: string[], complaint: string): OlderFlags | undefined {
  if (!hostHeader.test(complaint) || args.includes('-nostdlibinc') || !isForOtherTarget(args)) return undefined;
  return {
    args: [...args, '-nostdlibinc'],
    change: "only clang's own headers, as the target's are missing",
    exact: true,
  };
}

export function isForOtherTarget(args: string[]): boolean {
  return args.some((arg) => /^--?target\b|^-m32$/.test(arg));
}
