// Recognises the library functions that LLVM may know.

const mathematics =
  'a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|ilogb|pow|sqrt|cbrt|hypot|erfc?|[tl]gamma|c?abs|fabs|fmod|fdim|' +
  'fma|fm(in|ax)(imum(_num)?)?|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|copysign|ldexp|frexp|modf|scalbl?n|' +
  'remainder|remquo|nan|next(after|toward)';
const strings =
  'mem(cpy|move|set|cmp|chr|rchr|ccpy|pcpy|align|set_pattern\\d+)|b(cmp|copy|zero)|st[rp]n?cpy|strl(cpy|cat)|wcsn?len|' +
  'strn?(len|cat|cmp|casecmp|dup)|str(r?chr|str|c?spn|pbrk|coll|xfrm|tok(_r)?|to(d|f|ld|u?ll?))|ato(i|f|ll?)|' +
  'is(digit|ascii)|toascii|ffsl{0,2}|flsl{0,2}|ll?abs|[hn]to[hn][ls]';
const system =
  'v?(f|s|sn)?i?printf|f?put(s|c|char)(_unlocked)?|f(write|read|getc|gets)(_unlocked)?|perror|(m|c|re|v|vec_m|vec_c|aligned_)allocf?|' +
  'posix_memalign|(vec_)?free|_?[eE]xit|abort|atexit|(sig|_)?(set|long)jmp|v?fork';

const listed = new RegExp(`^@((${mathematics})[fl]?|${strings}|${system})$`);
/** `operator new` and `delete`, vector variants, and the runtimes' reserved names. */
const reserved = /^@"?(_Z(n[wa]|d[la]|GV)|__|\\01|\?\?[23]|objc_|omp_)/;

/** Whether LLVM may know what the function does, and so replace or remove a call to it. */
export const isLibraryName = (name: string, onlyListed = false) =>
  listed.test(name) || (!onlyListed && reserved.test(name));
