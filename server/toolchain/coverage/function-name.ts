// Shortens demangled function names.

// operator<<=   operator()   operator->
const symbolicOperator = /^operator(\(\)|\[\]|<=>|<<=?|>>=?|->\*?|[<>]=?)/;

/**
 * A demangled name as a maintainer says it: no `llvm::` or `clang::`, template arguments or parameters. What is local to a
 * function, such as a lambda, gets that function's name.
 *
 * `bool llvm::Foo<int>::bar(int)::$_0::operator()` gives `Foo::bar`.
 */
export function plainFunctionName(demangled: string): string {
  const text = demangled.replaceAll('(anonymous namespace)::', '').replace(/\[abi:\w+\]/g, '');
  let name = '';
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at]!;
    const operator = character === 'o' && symbolicOperator.exec(text.slice(at, at + 12))?.[0];
    if (operator) {
      if (depth === 0) name += operator;
      at += operator.length - 1;
    } else if (character === '<') depth++;
    else if (character === '>') depth--;
    else if (depth > 0) continue;
    else if (character === '(') break;
    else if (character === ' ' && !name.includes('operator')) name = '';
    else name += character;
  }
  return name.trim().replace(/^(llvm|clang)::/, '') || demangled;
}

export const unqualified = (name: string) => name.split('::').at(-1)!;
