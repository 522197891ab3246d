/** The files of a project with one workflow, named `w`. JSON is YAML too. */
export function workflowFile(...steps: object[]): Record<string, string> {
  return { '.skein/workflows/w.yaml': JSON.stringify({ name: 'w', steps }) };
}
