import type { Command } from "commander";
import { openEmbeddings, unknownIds } from "../../local/match.js";
import { alignColumns, someOf } from "../../shared/text/index.js";
import { toNumber, withExamples } from "../flags.js";
import { EXIT, print, printJson, say, sayError } from "../output.js";

interface MatchFlags {
  show?: number;
  json?: boolean;
}

export function addMatchCommand(program: Command): void {
  const command = program
    .command("match")
    .description("Find the items most like one or several others")
    .argument("<DIR>", "The --out folder of an embeddings run, or one of its version folders.")
    .argument("<ID...>", "Put quotes around an id that has spaces.")
    .option("--show <N>", "How many matches to give, up to 1,000. (default: 10)", toNumber)
    .option("--json", "Print the result as JSON.");
  withExamples(command, [
    "trainyard match films 1 3114",
    'trainyard match shop "whole milk" flour --show 5',
    "trainyard match films/models/v2 260 --json",
  ]).action(printMatches);
}

async function printMatches(model: string, ids: string[], { show, json }: MatchFlags): Promise<void> {
  const embeddings = await openEmbeddings(model);
  const { matches, unknown } = embeddings.match(ids, { show });
  for (const warning of embeddings.warnings) say(`Warning: ${warning}`);
  if (json) printJson({ matches, unknown });
  else if (matches.length > 0) {
    // An id's own line ends and escape codes must not reach the terminal.
    const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, " ");
    print(
      alignColumns(
        matches.map(({ id, score, name = "" }) => [score.toFixed(3).padStart(6), oneLine(id), oneLine(name)]),
        3,
      ),
    );
  }

  if (ids.every((id) => unknown.includes(id))) {
    sayError(unknownIds(unknown, embeddings.version));
    process.exitCode = EXIT.badInput;
  } else if (unknown.length > 0) {
    say(`Left out of the query, as ${embeddings.version} has no vector for: ${someOf(unknown, 20)}`);
  } else if (matches.length === 0)
    say("There are no matches: no other item is left, or the query's vector is all zeros.");
}
