// Tells a source's language from its name, its text or its flags.
import { passDrivers } from '../base/protocol/pass-drivers';
import { languages, type CompilerName, type Language } from '../base/protocol/report';

interface Kind {
  description: string;
  /** Those that read it. The first is the default. */
  compilers: CompilerName[];
}

const llvmIr: Kind = { description: 'LLVM IR', compilers: ['opt', 'llc', 'clang'] };
const cFamily: Kind = { description: 'C or C++', compilers: ['clang', 'gcc'] };
const kinds = {
  ...Object.fromEntries(
    passDrivers.map(({ language, description, tool }) => [language, { description, compilers: [tool] }]),
  ),
  ll: llvmIr,
  bc: llvmIr,
  mir: { description: 'MIR', compilers: ['llc'] },
  c: cFamily,
  cpp: cFamily,
  i: cFamily,
  ii: cFamily,
} as Record<Language, Kind>;

export const isIr = (language: Language) => kinds[language] === llvmIr;
export const isC = (language: Language) => kinds[language] === cFamily;
export const isCxx = (language: Language) => language === 'cpp' || language === 'ii';
export const describeLanguage = (language: Language) => kinds[language].description;
export const compilersFor = (language: Language) => kinds[language].compilers;

const byExtension = new Map<string, Language>([
  ...languages.map((language) => [language, language] as const),
  ...['cc', 'cxx', 'c++', 'cp'].map((extension) => [extension, 'cpp'] as const),
]);

/** In lower case, and past the `.txt` that an issue tracker demands of attachments. */
export function extensionOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name.toLowerCase().replace(/\.txt$/, ''))?.[1] ?? '';
}

export function languageOfName(name: string, text = ''): Language | undefined {
  // A capital .C is C++ by tradition, and C from a system that shouts its file names.
  if (/\.C(\.txt)?$/.test(name) && cxx.test(text)) return 'cpp';
  return byExtension.get(extensionOf(name));
}

export function isHeaderName(name: string): boolean {
  return /^(h|hh|hpp|hxx|inc|def)$/.test(extensionOf(name));
}

// body: |
const mir = /^body: +\|/m;
// define i32 @f(   declare void @g(   target triple = "
const ir =
  /^[ \t]{0,16}((define|declare) [^@\n]{1,400}@[^(\n]{1,2000}\(|target (triple|datalayout) = "|@\S{1,200} = [a-z_ ]{0,80}(global|constant) )/m;
// #include <stdio.h>   int main() {   static long a, b;   f() {
const c =
  /^[ \t]{0,16}(#[ \t]{0,8}(include ?[<"]|define \w)|(typedef|struct|union|enum|class|namespace|template|static|extern|const|volatile|unsigned|signed|void|char|short|int|long|float|double|bool|auto|_\w{1,40}|\w{1,40}_t)\b[^\n]{0,400}([;{}]|\)\s{1,8}\{)[ \t]{0,8}(\/[/*][^\n]{0,200})?$|\w{1,80} ?\([\w ,*]{0,200}\)\s{0,8}\{)/m;
// template <   namespace a {   std::vector   #include <vector>
const cxx =
  /^[ \t]{0,16}(template ?<|namespace[ \w]{0,80}\{|using namespace |class \w{1,80} ?[:{;]|extern "C"|#include <\w{1,40}>)|\bstd::\w|\b(constexpr|public:)/m;
// # 1 "a.c"
const lineMarker = /^# \d+ "/m;

/** Guesses the language of text that came without a telling name. */
export function languageOfText(text: string): Language | undefined {
  if (mir.test(text)) return 'mir';
  if (ir.test(text)) return 'll';
  const driver = passDrivers.find((it) => it.text.test(text));
  if (driver) return driver.language;
  if (!c.test(text)) return undefined;
  if (lineMarker.test(text) && !/^#include/m.test(text)) return cxx.test(text) ? 'ii' : 'i';
  return cxx.test(text) ? 'cpp' : 'c';
}

/** The language in which a command reads a source: `-x c++` and `clang++` overrule a C file's name. */
export function languageUnder(language: Language, words: readonly string[], cxxDriver: boolean): Language {
  if (!isC(language)) return language;
  const at = words.findLastIndex((word) => /^-x(c|c\+\+|(c\+\+-)?cpp-output)?$/.test(word));
  const named = words[at] === '-x' ? words[at + 1] : words[at]?.slice(2);
  const readsAsCxx = named ? named.startsWith('c++') : cxxDriver || isCxx(language);
  if (language === 'i' || language === 'ii') return readsAsCxx ? 'ii' : 'i';
  return readsAsCxx ? 'cpp' : 'c';
}
