import { describeProblem, type Problem } from '../../domain/problem.ts';
import { paint } from '../terminal/output.ts';
import { asText } from '../terminal/text.ts';

export function describeProblems(problems: readonly Problem[]): string[] {
  return problems.map((problem) => {
    const label = paint(problem.severity === 'error' ? 'red' : 'yellow', `${problem.severity}:`);
    return `${label} ${asText(describeProblem(problem))}`;
  });
}
