import { FaultlineError } from '../protocol/errors';
import type { IsolateRequest } from '../protocol/operations';
import type { Report } from '../protocol/report';
import { safeFlags } from '../reproducer/flags';

/** A request's flags count as the user's own, so a report's are screened before they become one. */
export function requestFromReport({ reproducer, command }: Report): IsolateRequest {
  if (reproducer.language === 'bc') {
    throw new FaultlineError(
      'bad-input',
      'This report was made from bitcode elsewhere. Isolate the .bc file here first.',
    );
  }
  return {
    source: { text: reproducer.text, name: `reproducer.${reproducer.language}` },
    compiler: command.compiler,
    args: safeFlags(command.compiler, command.args),
  };
}
