// Turns the DejaGnu directives of a GCC test into commands.
import type { FoundCommand } from './commands';
import { limits } from './limits';

// { dg-additional-options "-mavx2" { target x86_64-*-* } }
const directive = /\{\s*dg-(options|additional-options)\s+(?:"([^"]*)"|\{([^{}]*)\}|(-[^\s}]+))(.*)/;
const moreSources = /dg-additional-sources +"([^"]{1,400})"/;
/** GCC's torture tests name no level, as the test harness tries them all. */
const levels = ['-O2', '-O3', '-O1', '-Os', '-O0'];

/** The commands that GCC's test harness would make of a file's `dg-` comments. */
export function dejagnuCommands(comments: readonly string[]): FoundCommand[] {
  const directives = comments.filter((comment) => /\{ *dg-[a-z]/.test(comment)).slice(0, limits.commands);
  if (directives.length === 0) return [];
  let options: string[] = [];
  const additional: string[] = [];
  for (const comment of directives) {
    const [, kind, quoted, braced, bare, selector = ''] = directive.exec(comment.slice(0, 4000)) ?? [];
    if (!kind || !selectsThisMachine(selector)) continue;
    const flags = (quoted ?? braced ?? bare!).match(/[^\s"]+/g) ?? [];
    if (kind === 'options') options = flags;
    else additional.push(...flags);
  }
  const words = [...options, ...additional];
  const linked = directives.flatMap((comment) => moreSources.exec(comment)?.[1]?.match(/\S+/g) ?? []);
  const inputs = linked.length > 0 ? ['%s', ...linked] : [];
  const command = { compiler: 'gcc' as const, cxxDriver: false, inputs, origin: 'the dg-options comments' };
  if (words.length === 0 || words.some((word) => word.startsWith('-O'))) return [{ ...command, words }];
  return levels.map((level) => ({ ...command, words: [level, ...words], origin: `${command.origin}, at ${level}` }));
}

/** Evaluates `{ target { i?86-*-* && ! ia32 } }`. A list of targets means any of them. */
function selectsThisMachine(selector: string): boolean {
  const tokens = /\btarget\b(.*)/.exec(selector)?.[1]?.match(/[{}!]|&&|\|\||[^\s{}!"]+/g);
  if (!tokens) return true;
  const operand = (depth: number): boolean => {
    const token = tokens.shift() ?? '';
    if (depth > limits.flagNesting) return false;
    return token === '!' ? !operand(depth + 1) : token === '{' ? group(depth + 1) : holdsHere(token);
  };
  const group = (depth: number): boolean => {
    let value = operand(depth);
    while (tokens.length > 0 && tokens[0] !== '}') {
      const joiner = tokens[0] === '&&' || tokens[0] === '||' ? tokens.shift() : '||';
      const next = operand(depth);
      value = joiner === '&&' ? value && next : value || next;
    }
    tokens.shift();
    return value;
  };
  return group(0);
}

const processor = process.arch === 'arm64' ? 'aarch64' : process.arch === 'x64' ? 'x86_64' : process.arch;
// ia32   arm_neon_ok   powerpc_vsx
const otherMachines = /^(ia32|ilp32|x32|int16|llp64|arm|aarch64|powerpc|s390|riscv|mips|sparc|avr|loongarch|vmx|vsx)/;

function holdsHere(target: string): boolean {
  if (!target.includes('-')) {
    return (
      target.startsWith(processor) ||
      !(otherMachines.test(target) || (processor !== 'x86_64' && /^(sse|avx)/.test(target)))
    );
  }
  // x86_64-*-linux*
  const [cpu = '', , system = '*'] = target.split('-');
  const matches = (pattern: string, name: string) =>
    pattern === name || (pattern.endsWith('*') && name.startsWith(pattern.slice(0, -1)));
  return matches(cpu, processor) && matches(system, 'linux');
}
