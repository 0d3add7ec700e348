// Translates Alive2's attributes into those of LLVM IR.
import { splitOutside } from '../../ir/brackets';

const ofResult = /^(noundef|nonnull|noalias|zeroext|signext|(dereferenceable(_or_null)?|nofpclass|align)\(.*)$/;
const ofFunction = /^(noreturn|nofree|willreturn|null_pointer_is_valid|allocsize\(.*)$/;

export function parameterAttributes(words: string[]): string[] {
  const access = ['', 'writeonly', 'readonly', 'readnone'][
    Number(words.includes('noread')) + 2 * Number(words.includes('nowrite'))
  ]!;
  const others = words
    .filter((word) => !/^no(read|write)$/.test(word))
    .map((word) => word.replace(/^byval\((\d+)\)/, 'byval([$1 x i8])').replace(/^align\((\d+)\)/, 'align $1'));
  return [...others, access].filter(Boolean);
}

/** Alive2 prints the attributes of a function and of its result together, after the parameters. */
export function functionAttributes(text: string): { result: string[]; own: string[] } {
  const words = splitOutside(text, ' ');
  const own = words.flatMap((word) => {
    if (word === 'nothrow') return ['nounwind'];
    // IR has no names for Alive2's other kinds of memory, and to say nothing is never wrong.
    if (word.startsWith('memory(')) return /globals|other|errno/.test(word) ? [] : [word];
    const [, key, value] = /^(denormal-fp-math(?:-f32)?)=(.*)/.exec(word) ?? [];
    return key ? [`"${key}"="${value}"`] : ofFunction.test(word) ? [word] : [];
  });
  return { result: parameterAttributes(words.filter((word) => ofResult.test(word))), own };
}
