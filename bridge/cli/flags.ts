import { InvalidArgumentError, Option } from 'commander';

/** Flags that mean the same on every command that has them. */
export const FLAGS = {
  clip: () => new Option('--clip <name>', 'only this clip'),
  map: () => new Option('--map <json>', 'a bone map that overrides the detected roles'),
  rules: () => new Option('--rules <json>', "follow rules to use in place of the mannequin's"),
  dryRun: () => new Option('--dry-run', 'report, and write nothing'),
  out: () => new Option('--out <path>', 'where to write; with several inputs, a folder that mirrors them'),
  force: () => new Option('--force', 'overwrite an existing output'),
  json: () => new Option('--json', 'print the report as one JSON document'),
  jobs: () =>
    new Option('--jobs <count>', 'threads to use at most (default: all cores)').argParser(parseJobs),
};

function parseJobs(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999.');
  return Number(text);
}
