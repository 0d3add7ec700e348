/** The LLVM that `prepare` instruments when it is given no checkout. */
export const debianMajor = 19;

export const clangPackages = [`clang-${debianMajor}`, `lld-${debianMajor}`];
