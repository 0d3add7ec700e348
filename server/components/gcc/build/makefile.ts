// The Makefile that adds coverage to GCC's own.
import { coverageCompileFlags, coverageLinkFlags, gccOriginsLinkFlags } from '../../../toolchain/coverage/flags';

/** Files that we add to the `gcc` folder of the build. */
export const ownFiles = {
  makefile: 'faultline.mk',
  ignoreList: 'faultline-ignore.txt',
  runtime: 'faultline-runtime.o',
  origins: 'faultline-origins.o',
  commonHeader: 'faultline-common.h',
  /** Generated sources with corrected line directives. */
  relined: 'relined',
};

/** Allocators and containers. The driver's own objects join them, as it is linked without the runtime. */
const supportObjects = [
  ...['ggc-%', 'gtype-desc', 'bitmap', 'sparseset', 'stringpool', 'timevar', 'alloc-pool', 'et-forest', 'inchash'],
  ...['statistics', 'options-save', 'insn-modes', 'insn-enums'],
].map((name) => `${name}.o`);

/** Generated from tables, with no line of their own in any source. */
const tableObjects = ['attrtab', 'automata', 'dfatab', 'latencytab', 'opinit', 'extract', 'peep'].map(
  (name) => `insn-${name}.o`,
);

/** Stacks are walked through frame pointers, so optimised code has to keep them. */
const walkableFlags = ['-fno-omit-frame-pointer', '-fno-optimize-sibling-calls', '-ffunction-sections'];

/**
 * On an internal error GCC reads all of its debug information to print a backtrace, which takes seconds. It skips
 * that when it cannot create the reader, so the call goes to one of its own functions that return null.
 */
const withoutBacktrace = [
  '-Wl,--wrap=backtrace_create_state',
  '-Wl,--defsym=__wrap_backtrace_create_state=_Z27hook_constcharptr_void_nullv',
];

/**
 * From GCC 14 on, genmatch says where its code comes from only with -vv, which also prints megabytes. So it is
 * silenced, and run again as usual if there is an error to show.
 */
const verboseGenmatch = `sh -c '"$$0" -vv "$$@" 2>/dev/null || "$$0" "$$@"'`;

/** What most sources start with. Parsing it takes three quarters of their compile, so it is precompiled. */
export const commonHeaderText = [
  ...'ALGORITHM ARRAY FUNCTIONAL LIST MAP MEMORY SET STRING VECTOR'.split(' ').map((name) => `#define INCLUDE_${name}`),
  ...'config system coretypes backend target rtl tree gimple tree-pass ssa cgraph diagnostic-core fold-const'
    .split(' ')
    .map((name) => `#include "${name}.h"`),
  '',
].join('\n');
const precompiled = `${ownFiles.commonHeader}.pch`;

/** A source that clashes with those headers, or has an error to show, is compiled again without them. */
const withCommonHeader = `sh -c '"$$0" "$$@" -include-pch ${precompiled} 2>/dev/null || "$$0" "$$@"'`;

/** Wraps GCC's own Makefile. Its generator programs keep the configured flags, so they stay quick. */
export const overlayMakefile = (linker: string) => `include Makefile

FL_SUPPORT = $(GCC_OBJS) $(EXTRA_GCC_OBJS) $(OBJS-libcommon) $(OBJS-libcommon-target) c/gccspec.o \\
  ${supportObjects.join(' ')}
FL_TABLES = ${tableObjects.join(' ')}
FL_RELINED = $(filter gimple-match% generic-match% insn-emit% insn-output% insn-preds% insn-recog%, \\
  $(filter-out %-exports.o,$(OBJS)))
FL_COVERAGE = ${coverageCompileFlags.join(' ')} -fsanitize-coverage-ignorelist=${ownFiles.ignoreList}

ALL_COMPILERFLAGS = $(ALL_CXXFLAGS) -w $(if $(filter $(FL_SUPPORT),$@),-O2 ${walkableFlags.join(' ')}, \\
  $(if $(filter $(FL_TABLES),$@),-O0,$(FL_COVERAGE)))

# The target's own code, like the front end, reads the same headers under other macros.
FL_SHARING = $(filter-out $(FL_SUPPORT) insn-% $(out_object_file) $(EXTRA_OBJS) $(host_hook_obj),$(OBJS))
$(FL_SHARING): | ${precompiled}
$(FL_SHARING): private COMPILER := ${withCommonHeader} $(COMPILER)
${precompiled}: ${ownFiles.commonHeader}
\t-$(COMPILE.base) -x c++-header -fpch-instantiate-templates -MMD -MP -MF $@.d $< 2>/dev/null
-include ${precompiled}.d

s-gimple-match s-generic-match: ${ownFiles.makefile}
s-gimple-match s-generic-match: private RUN_GEN = ${verboseGenmatch}

$(FL_RELINED): %.o: ${ownFiles.relined}/%.cc
\t$(COMPILE) $<
\t$(POSTCOMPILE)

cc1$(exeext): ${ownFiles.runtime} ${ownFiles.origins}
cc1$(exeext): private BACKENDLIBS += ${ownFiles.runtime} ${ownFiles.origins} --ld-path=${linker} \\
  ${[...coverageLinkFlags(), ...gccOriginsLinkFlags(), ...withoutBacktrace].join(' ')}

.PHONY: faultline-generated faultline-list
faultline-generated: $(generated_files) $(FL_RELINED:.o=.cc)
faultline-list:
\t@echo relined $(FL_RELINED:.o=.cc)
\t@echo objects $(sort $(OBJS) $(C_OBJS) $(OBJS-libcommon) $(OBJS-libcommon-target) $(GCC_OBJS))
`;
