// Classifies the options of opt, llc, clang and gcc.

/** The command lines of opt, llc and `-mllvm`; of the clang and gcc drivers; and of `clang -cc1`. */
export type Dialect = 'llvm' | 'driver' | 'cc1';

export interface OptionTable {
  /** Choose what is written, or where. Faultline decides that itself, even for the user's own flags. */
  output: RegExp;
  /** Only print, or belong to the reporter's machine. A user who asks for them keeps them. */
  incidental: RegExp;
  /** Load a plugin, run another program, or read more options from a file. */
  unsafe: RegExp;
  /** Take the next word as their value. */
  separate: RegExp;
}

/** Matches a whole option name, without its leading dashes and its `=value`. Entries are separated by blanks. */
const names = (...lists: string[]) => new RegExp(`^(?:${lists.join(' ').trim().split(/\s+/).join('|')})$`);

const llvmFiles = `o filetype pass-remarks-output lto-pass-remarks-output lto-stats-file info-output-file
  time-trace-file ir-dump-directory crash-diagnostics-dir print-on-crash-path opt-bisect-print-ir-path dot-cfg-dir
  dot-cfg-mssa .*-dot-file .*dot-.*filename-prefix .*-file-path-prefix .*-write-(summary|mapping) .*-log-(dir|file)
  .*-export split-dwarf-(file|output) thin-link-bitcode-file stack-usage-file polly-dump-.*-file
  (ir2vec|mir2vec)-.*-output .*-training-log`;

const llvm: OptionTable = {
  output: names(
    llvmFiles,
    `S f disable-output thinlto-bc time-trace print-pipeline-passes print-passes version h help.* polly-dump-.*
    polly-dot.* polly-export.* .*-export-to-dot attributor-dump-dep-graph`,
  ),
  incidental: names(`debug debug-only debug-pass.* stats stats-json time-passes.* color print-(after|before).*
    print-changed print-module-scope print-on-crash filter-print-funcs filter-passes`),
  unsafe: names(`load load-pass-plugin exec-on-ir-change print-changed-(diff|dot)-path lto-aix-system-assembler
    .*-interactive-channel-base (.*-)?view(bfi)?(-.*)? polly-show.* dot-[a-z-]*(cfg|dom|callgraph)(-only)?
    insert-gcov-profiling`),
  separate: names(
    llvmFiles,
    `p passes aa-pipeline mtriple march mcpu mattr x target-abi relocation-model code-model data-layout regalloc
    run-pass (start|stop)-(before|after) debug-only debug-counter load load-pass-plugin filter-print-funcs
    print-(after|before)`,
  ),
};

const frontEndFiles = `o M[FJQT] dumpdir dumpbase dumpbase-ext auxbase auxbase-strip aux-info main-file-name
  dependency-(file|dot) serialize-diagnostics? serialize-diagnostic-file diagnostic-log-file header-include-file
  module-dependency-dir opt-record-(file|format|passes) split-dwarf-(file|output) stack-usage-file dsym-dir
  coverage-(notes|data)-file as-secure-log-file gen-cdb-fragment-path arcmt-migrate-report-output
  mt-migrate-directory ccc-(arcmt|objcmt)-migrate analyzer-dump-egraph output`;
const machinePaths = `resource-dir working-directory isysroot sysroot iprefix iwithprefix iwithprefixbefore
  iwithsysroot imultiarch imultilib ivfsoverlay vfsoverlay include-pch f(debug|coverage|file)-compilation-dir
  fmodules-user-build-path dwarf-debug-flags record-command-line target-linker-version`;

/** Options whose value is a file or folder that the compiler only reads. */
export const readsPath = names(`I L F isystem iquote idirafter include imacros internal-isystem
  internal-externc-isystem (c|cxx)-isystem sample-profile-file profile-file pgo-test-profile-file
  fprofile-(instr-|sample-)?use`);

const frontEnd = {
  output: names(
    frontEndFiles,
    `o(?!bj|pt-|penmp|ffload|rder).+ S c E x xc xc\\+\\+ xir x.*cpp-output M M[DGMPV] MMD M[FJQT].+ ### emit-(?!llvm-uselists).*
    fsyntax-only save-temps save-stats stats-file.* ftime-trace.* fproc-stat-report fsave-optimization-record
    foptimization-record-.* fdump-.* fopt-info.* fcallgraph-info fstack-usage ftest-coverage coverage fprofile-note
    fcoverage-(notes|data)-file gsplit-dwarf fcrash-diagnostics.* gen-reproducer freport-bug fmodule-output
    fthin-link-bitcode fverify-debuginfo-preserve-export fdeps-.* fdiagnostics-(format|add-output|set-output)
    output-pch object-file-name symbol-graph-dir extract-api.* d[aADIMNpPUx]+ dump.* print-.* version help.*
    ast-(dump|print|list|view).* analyze precompile fixit.* rewrite-.* sys-header-deps`,
  ),
  incidental: names(
    machinePaths,
    `v H Q quiet pipe verify verify-.* f(no-)?color-diagnostics fdiagnostics-color ftime-report.* fmem-report
    fmodules fimplicit-modules fmodules-cache-path fcompare-debug.* fuse-ld f(debug|file|macro)-prefix-map T z
    gcc-(toolchain|install-dir|triple) cc1.* arcmt-.* objcmt-.* ccc-.* fself-test`,
  ),
  unsafe: names(`load plugin.* add-plugin fplugin.* fpass-plugin .*-pass-plugin iplugindir B.* prefix specs? wrapper
    config config-.*-dir ld-path ccc-gcc-name ccc-install-dir (ptxas|dxv|cuda|rocm|hip)-path .*-arch-tool
    fmodule-mapper foffload.* fthinlto-distributor`),
};

const frontEndValues = `D U A x l u T z B load plugin add-plugin specs wrapper config target arch param
  ccc-gcc-name ccc-install-dir meabi mthread-model I L F isystem iquote idirafter include imacros internal-isystem
  internal-externc-isystem (c|cxx)-isystem`;
const cc1Values = `triple aux-triple target-(cpu|feature|abi) tune-cpu mrelocation-model pic-level mfloat-abi mfpmath
  ferror-limit stack-protector stack-protector-buffer-size exception-model function-alignment`;

export const optionTables: Record<Dialect, OptionTable> = {
  llvm,
  driver: { ...frontEnd, separate: names(frontEndFiles, machinePaths, frontEndValues) },
  cc1: { ...frontEnd, separate: names(frontEndFiles, machinePaths, frontEndValues, cc1Values) },
};

/** GCC accepts abbreviations and aliases of `--long` options, so only these few can be told to be harmless. */
export const harmlessLongOptions = names('param target std stdlib rtlib optimize pedantic ansi');
