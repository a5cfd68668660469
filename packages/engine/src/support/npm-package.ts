/** The folder of the npm package that a program lies in, which it needs around it to run. */
export function npmPackageOf(program: string): string | undefined {
  return /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(program)?.[0];
}
