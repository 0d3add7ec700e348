// clang's front end, as a row of the table of components.
import { omit } from 'lodash-es';
import type { Component } from '../../../analysis/component';
import { sharedWeights } from '../../../analysis/ranking/weights';
import { mangled, words } from '../../llvm/build/ignore-list';
import { sourceWitnesses } from './edits';

/** Classes and functions in namespace `clang` that only hold, wrap or walk something. */
const plumbing = words(`
  QualType Qualifiers SplitQualType CanQual SourceLocation SourceRange FileID Token IdentifierInfo IdentifierTable
  StreamingDiagnostic DiagnosticBuilder PartialDiagnostic DiagnosticStorage FixItHint CharSourceRange OpaquePtr
  ActionResult LazyGenerationalUpdatePtr LazyOffsetPtr Redeclarable RecursiveASTVisitor StmtIteratorBase
  StmtIteratorImpl ASTVector specific_attr_iterator SrcMgr SourceManager LangOptions Builtin charinfo
  Type::getTypeClass Type::getCanonicalTypeInternal Stmt::getStmtClass Decl::getKind Decl::getDeclContext
  Decl::getASTContext Decl::getTranslationUnitDecl Decl::castFromDeclContext Decl::castToDeclContext
  DeclContext::getDeclKind DeclContext::getParent DeclContext::getPrimaryContext Expr::getType
  Lexer::LexTokenInternal Lexer::LexIdentifierContinue Lexer::getAndAdvanceChar Lexer::getCharAndSize`);

const sample = `
template <class T> struct Box { T value; constexpr T twice() const { return value + value; } };
static_assert(Box<int>{2}.twice() == 4, "");
#define SCALE 3
int scaled(int x) { return SCALE * [=] { return Box<long>{x}.twice(); }(); }
`;

export const frontEnd = {
  name: 'front-end',
  option: 'clang',
  tool: 'clang',
  sourceFolders: ['clang/lib', 'clang/include', 'clang/tools/driver', 'llvm/lib', 'llvm/include'],
  libraryFolders: ['Lex', 'Parse', 'Sema', 'AST', 'CodeGen'].map((name) => `clang/lib/${name}`),
  toolFolder: 'clang/tools/driver',
  archives: /^libclang(?!Tidy)[A-Z]\w*\.a$/,
  debianPackages: ['libclang-N-dev', 'clang-tools-N', 'git'],
  ownDriver: { folders: ['lib', 'include'] },
  unmeasuredFunctions: [
    ...['N', 'NK'].flatMap((qualifier) => plumbing.map((name) => `_Z${qualifier}5clang${mangled(name)}*`)),
    ...['_ZN5clang*7classofE*', '_ZN5clang*11classofKindE*', '_ZN5clang[len][sqe]*', '_ZN5clang*_iterator*'],
  ],
  selfCheck: {
    runs: ['-O0', '-O2'].map((level) => [level, '-xc++', '-S', '-emit-llvm', '-', '-o', '-']),
    input: sample,
  },
  compiler: 'clang',
  testFolders: words(
    'Sema SemaCXX SemaTemplate Parser CXX Lexer Preprocessor AST C CodeGen CodeGenCXX CodeGenCoroutines',
  ).map((name) => `clang/test/${name}`),
  ownFiles: /^clang\//,
  ir: { smallEdits: sourceWitnesses },
  // These read the text of passes: the IR's keywords, and calls that change the IR or drop analyses.
  weights: omit(sharedWeights, 'sharedWords', 'procedures', 'invalidations'),
  // Most faults lie in the code that decides what the source means, and not in the nodes that record it.
  layer: (path) =>
    /^clang\/lib\/(Sema|Parse|Lex|CodeGen)\//.test(path) ? 1 : path.startsWith('clang/lib/AST/') ? 0.8 : 0,
  shareOfWitnesses: 0.3,
  sample: { language: 'cpp', text: sample },
} satisfies Component;
