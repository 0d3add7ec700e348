import { expect, test } from 'vitest';
import { plainFunctionName } from '../../../server/toolchain/coverage/function-name';

test.each([
  ['llvm::ScalarEvolution::howFarToZero', 'ScalarEvolution::howFarToZero'],
  ['(anonymous namespace)::Folder::visit', 'Folder::visit'],
  ['llvm::Folder::visit(llvm::Value*)::$_0::operator()', 'Folder::visit'],
  ['bool llvm::Box<llvm::Pair<int, void (*)(int)> >::holds<char>(int)::{lambda()#1}::operator()', 'Box::holds'],
  ['llvm::Cost::operator<', 'Cost::operator<'],
  ['llvm::User::operator new', 'User::operator new'],
  ['llvm::nameOf[abi:cxx11]', 'nameOf'],
])('%s is %s', (demangled, plain) => {
  expect(plainFunctionName(demangled)).toBe(plain);
});
