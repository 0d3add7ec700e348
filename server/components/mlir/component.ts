// MLIR's row in the table of components.
import { omit } from 'lodash-es';
import type { Component } from '../../analysis/component';
import { sharedWeights } from '../../analysis/ranking/weights';
import { mangled, words } from '../llvm/build/ignore-list';
import { smallEdits } from './edits';

/** Classes and functions in namespace `mlir` that only hold, wrap or walk something. */
const plumbing = words(`
  TypeID SelfOwningTypeID Value ValueRange TypeRange OperandRange ResultRange OpOperand OpResult BlockArgument
  IROperand IRObjectWithUseList ValueUseIterator ValueUserIterator ValueTypeRange ValueTypeIterator OperationName
  RegisteredOperationName StorageUniquer AbstractType AbstractAttribute Attribute Type Location NamedAttribute OpState
  MLIRContext Dialect DialectRegistry ThreadLocalCache AttrTypeWalker AttrTypeReplacer AttrTypeImmediateSubElementWalker
  detail::TypeIDResolver detail::InterfaceMap detail::Interface detail::StorageUserBase detail::ValueImpl
  detail::OpResultImpl detail::OperandStorage detail::IROperandBase detail::FallbackTypeIDResolver`);

const sample = `func.func @twice(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %x, %zero : i32
  %sum = arith.addi %same, %x : i32
  %again = arith.addi %same, %x : i32
  return %again : i32
}
`;

const underLib = (names: string) => words(names).map((name) => `mlir/lib/${name}`);

export const mlir = {
  name: 'mlir',
  option: 'mlir',
  tool: 'mlir-opt',
  sourceFolders: ['mlir/lib', 'mlir/include', 'mlir/tools/mlir-opt', 'llvm/lib', 'llvm/include'],
  libraryFolders: underLib('Pass Rewrite Transforms'),
  onDemandFolders: underLib('IR AsmParser Analysis Interfaces Dialect Conversion'),
  toolFolder: 'mlir/tools/mlir-opt',
  archives: /^libMLIR(?!CAPI|Python)\w*\.a$/,
  // It was compiled with the test passes and the test dialect.
  driver: { archive: 'libMLIRMlirOptMain.a' },
  debianPackages: ['libmlir-N-dev', 'mlir-N-tools', 'git'],
  // A pass holds its statistics, which are larger with assertions.
  releaseLayout: {
    'llvm/include/llvm/ADT/Statistic.h': [/^#if !defined\(NDEBUG\)(?= \|\| LLVM_FORCE_ENABLE_STATS)/m, '#if 0'],
    'mlir/lib/Pass/PassStatistics.cpp': [/assert\(pass\.statistics\[i\]->getName.*\n.*;/, '\n'],
  },
  unmeasuredFunctions: [
    ...['N', 'NK'].flatMap((qualifier) => plumbing.map((name) => `_Z${qualifier}4mlir${mangled(name)}*`)),
    '_ZN4mlir*7classofE*',
  ],
  selfCheck: { runs: [['--canonicalize'], ['--cse', '--convert-to-llvm']], input: sample },
  compiler: 'mlir-opt',
  testFolders: words('Dialect Conversion Transforms IR Interfaces Analysis').map((name) => `mlir/test/${name}`),
  ownFiles: /^mlir\//,
  ir: { smallEdits },
  // These read the text of LLVM's passes.
  weights: omit(sharedWeights, 'sharedWords', 'procedures', 'invalidations'),
  // Dialects and conversions are at fault more often than the drivers that call them, and those more than the IR's classes.
  layer: (path) =>
    /^mlir\/lib\/(Dialect|Conversion)\//.test(path)
      ? 1
      : /^mlir\/lib\/(Pass|Rewrite)\//.test(path)
        ? 0
        : path.startsWith('mlir/lib/')
          ? 0.7
          : 0,
  shareOfWitnesses: 0.2,
  sample: { language: 'mlir', text: sample, args: ['--canonicalize', '--cse'] },
} satisfies Component;
