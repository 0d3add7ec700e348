// Messages about a program that may itself be at fault, and about what was checked.
import type { Diagnostic, Messages, Of } from '../voice';

interface Placed {
  place?: string;
}

const at = (place?: string) => (place ? `, at ${place}` : '');
const list = (items: string[]) => new Intl.ListFormat('en-GB').format(items);

/** What the failure needs, and how to find out whether the program has kept its side. */
const promises = {
  aliasing: [
    'type-based aliasing',
    'Check that no object is accessed through a pointer of another type, even by way of a union or void *. -fsanitize=type, from clang 20 on, finds that.',
  ],
  restrict: [
    'the promise of restrict',
    'Check that nothing written through a restrict pointer is also reached in another way.',
  ],
  progress: [
    'the assumption that a loop without side effects ends',
    'Check that each loop ends, or does input, output or a volatile or atomic access.',
  ],
  attribute: [
    'an attribute such as const, pure, malloc or noreturn',
    'Check that the function does what its attribute promises.',
  ],
  library: [
    'what the compiler assumes of library functions',
    'It may remove an allocation whose memory is not used, and take it to succeed. It may also fold a call of libm with other rounding. Check too that the program defines no function of the C library.',
  ],
  constant: [
    'an object that is const',
    'The program casts const away. Check that it writes to no object that is defined as const.',
  ],
  lifetime: [
    'the assumption that an object holds nothing before its constructor and after its destructor',
    'Check that nothing reads what was stored in it then.',
  ],
  initialised: [
    'the assumption that no variable is read before it is set',
    'Check that each variable and member is set before it is read.',
  ],
  assumption: [
    'an assumption that the source states',
    'Check that it holds on every call, for instance by making it an assert.',
  ],
  pragma: [
    'a pragma that waives dependences or exact rounding',
    'Check that what it claims is true. A hint to vectorise also lets the compiler reorder floating-point sums.',
  ],
  padding: [
    'a struct to be copied member by member',
    'The program reads memory as bytes, and padding has no defined value after a copy. Check that it reads none.',
  ],
  overflow: ['the assumption that signed arithmetic does not overflow', 'Run it under -fsanitize=undefined.'],
};

const constructs = {
  setjmp: [
    'uses setjmp or another function that returns twice',
    'A local that changes between the two returns has no defined value afterwards. Make such locals volatile, and run again.',
  ],
  assembly: [
    'uses inline assembly',
    'Check that its constraints and clobbers name all that it reads and writes. Try it as volatile with a "memory" clobber.',
  ],
  clock: [
    'reads a clock',
    'Optimisation changes how long things take. Keep the time out of what it prints and decides, and run again.',
  ],
  signal: [
    'installs a signal handler',
    'What a handler sets has to be volatile sig_atomic_t, or atomic. Check that, or take the handler out and run again.',
  ],
  rounding: [
    'changes the rounding mode',
    'Compilers assume the default one unless they are told. Add -frounding-math, and run again.',
  ],
  environment: [
    'uses floating-point exceptions or control registers',
    'Compilers may move and remove arithmetic around them. Make the operands and results volatile, and run again.',
  ],
  precision: [
    'uses complex arithmetic or powi',
    'Their precision is unspecified, and may differ when they are folded. Write the operations out, and run again.',
  ],
  frames: ['looks at its own stack frames', 'Inlining and tail calls change them. Take that out, and run again.'],
  openmp: [
    'uses OpenMP',
    'Its data races and its order of reduction are not checked. Take the pragmas out, and run again.',
  ],
  order: [
    'behaves differently when its files are linked in the other order',
    'Look for an inline function or a class with two definitions, and for a static object that needs another to be constructed first.',
  ],
  definitions: [
    'defines the same name differently in two files',
    'The compiler may use either, unless they are in different namespaces. Rename one, and run again.',
  ],
};

export const programs = {
  note: {
    'program-checked': ({
      agreeing,
      isSource,
      unchecked,
    }: {
      agreeing: string[];
      isSource: boolean;
      unchecked: string[];
    }) =>
      [
        isSource ? "The program was checked with sanitizers and the compilers' warnings." : [],
        agreeing.length > 0 ? `It behaves as expected with ${list(agreeing)}.` : [],
        unchecked.length > 0 ? `These were not checked: ${unchecked.join('; ')}.` : [],
      ]
        .flat()
        .join(' '),
    'other-compiler-agrees': ({ compiler }: Of<'compiler'>) => `It does the same with ${compiler}.`,
    'prints-stated-output': ({ stated }: Of<'stated'>) =>
      `It prints ${JSON.stringify(stated)}, as the text says it should.`,
    'unoptimised-unchecked': () =>
      'No other compiler can run it here, so the unoptimised build itself was not checked.',
    'unoptimised-differs': ({ compiler, difference }: Of<'compiler' | 'difference'>) =>
      `Optimisation changes nothing, but the program behaves differently with ${compiler}. ${difference}`,
    'stated-output-differs': ({ stated }: Of<'stated'>) =>
      `Optimisation changes nothing, but the text says that the program should print ${JSON.stringify(stated)}, and it does not.`,
  },
  warning: {
    'undefined-behaviour': ({ what, place }: { what: string } & Placed) =>
      `The program has undefined behaviour, so the compiler may do anything with it: ${what}${at(place)}.`,
    'undefined-in-ir': ({ fault, place }: { fault: string } & Placed) =>
      `The program ${fault}${at(place)}. So the compiler may change what it does.`,
    'reads-unwritten-memory': ({ warning, place }: { warning?: Diagnostic } & Placed, say) =>
      `The program reads uninitialised memory${at(warning ? undefined : place)}: what it does changes with the value that -ftrivial-auto-var-init and MALLOC_PERTURB_ fill in.${warning ? ` ${say.words(warning)}` : ''}`,
    'invisible-difference': ({ what, expected, actual }: Of<'what' | 'expected' | 'actual'>) =>
      `The expected output differs from the program's only in ${what}: it has ${expected} where the program prints ${actual}. Correct the file.`,
    'elided-allocation': () =>
      'The difference comes from a call of operator new that is left out, which C++ permits even where the program has replaced it.',
    'behaviour-is-open': ({ why, place }: { why: string } & Placed) =>
      `The program ${why}${at(place)}, and the compiler is free to choose the result. Take that out, and run again.`,
    'nan-sign': () => 'The outputs differ only in the sign of a NaN, which is mostly unspecified.',
    'needs-promise': ({ promise, flag, place }: { promise: keyof typeof promises; flag?: string } & Placed) =>
      `The failure needs ${promises[promise][0]}${at(place)}, and goes ${flag ? `with ${flag}` : 'without that'}. ${promises[promise][1]}`,
    unverifiable: ({ construct, place }: { construct: keyof typeof constructs } & Placed) =>
      `The program ${constructs[construct][0]}${at(place)}. ${constructs[construct][1]}`,
    'compiler-warning': ({ option, message, place }: Of<'option' | 'message' | 'place'>) =>
      `-W${option} warns at ${place}: ${message}. Correct that, and run again.`,
    'compilers-disagree': ({ compiler, difference = '', place }: { compiler: string; difference?: string } & Placed) =>
      `Even unoptimised, the program behaves differently with ${compiler}. ${difference} It may rely on undefined or unspecified behaviour, such as the order of evaluation${place ? `, in the function at ${place}` : ''}. Make both agree, and run again.`.replace(
        '  ',
        ' ',
      ),
    'both-compilers-fail': ({ compiler, place }: { compiler: string } & Placed) =>
      `The program also goes wrong under ${compiler} -O2, which suggests undefined or unspecified behaviour that no sanitizer finds${place ? `, in the function at ${place}` : ''}. Reduce it until the cause is plain.`,
    'sanitizers-did-not-run': ({ gaps }: { gaps: string[] }) =>
      `The sanitizers could not run, so these are not ruled out: ${gaps.join('; ')}. Install clang with its sanitizer runtimes, and set no limit on virtual memory.`,
  },
  'cannot-judge': {
    'too-little-evidence': ({ suspicions }: { suspicions: Diagnostic[] }, say) =>
      [
        'The program goes wrong, but nothing shows that the compiler is at fault.',
        ...suspicions.map(say.words),
        `To go on regardless, ${say.addAnyway}.`,
      ].join('\n'),
    'same-at-every-level': ({ note }: { note: Diagnostic }, say) =>
      `${say.words(note)} No step of the compile makes that difference. Either a part that always runs is wrong, such as the front end, or the program relies on unspecified behaviour, such as the order in which arguments are evaluated. If you know the right output, give ${say.option('expect-stdout')} and ${say.addAnyway}.`,
    'nothing-to-compare-with': (_: object, say) =>
      `Its flags do not optimise, and no other compiler can run it here, so nothing says what it should do. Give ${say.option('expect-stdout')} or ${say.option('test')}.`,
  },
} satisfies Messages;
