/** A published version, opened to answer queries. */
import { InputError } from "../../../shared/errors/index.js";
import { join } from "../../../shared/locations/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { readVersion } from "../../../shared/registry/index.js";
import { formatNumber } from "../../../shared/text/index.js";
import { VERSION_FILES } from "../files.js";
import { MAX_QUERY_IDS, MAX_SHOWN } from "../limits.js";
import { openIndex } from "../search/index.js";
import type { Matcher } from "../search/types.js";
import { storedNames } from "../sources/names.js";

export const DEFAULT_SHOW = 10;

export interface Matches {
  /** Best first. `score` is the cosine, and `name` comes from --item-names. */
  matches: Array<{ id: string; score: number; name?: string }>;
  unknown: string[];
}

export class OpenVersion {
  constructor(
    readonly version: string,
    readonly matcher: Matcher,
    private readonly names: ReadonlyMap<string, string>,
  ) {}

  nameOf(id: string): string | undefined {
    return this.names.get(id) || undefined;
  }

  /** An id as it is stored, if it differs only by padding or by Unicode form, which a keyboard does not show. */
  spelled(id: string): string {
    const forms = [id, id.trim(), id.trim().normalize("NFC"), id.trim().normalize("NFD")];
    return forms.find((form) => this.matcher.has(form)) ?? id;
  }

  /** The original's form of query: ids with spaces between them. One whole id may have spaces of its own. */
  idsIn(query: string): string[] {
    const ids = this.matcher.has(this.spelled(query)) ? [query] : query.trim().split(/\s+/, MAX_QUERY_IDS + 1);
    if (ids.length <= MAX_QUERY_IDS) return ids;
    throw new InputError("bad-request", `A query has over ${formatNumber(MAX_QUERY_IDS)} ids`, {
      fix: "Ask with a sample of them.",
    });
  }

  match(ids: readonly string[], show: number): Matches {
    const shown = Math.max(1, Math.min(show, MAX_SHOWN));
    const { matches, unknown } = this.matcher.match(
      ids.map((id) => this.spelled(id)),
      shown,
    );
    const named = matches.map((match) => {
      const name = this.nameOf(match.id);
      return name ? { ...match, name } : match;
    });
    return { matches: named, unknown };
  }

  lookup(ids: readonly string[]): { vector: number[]; unknown: string[] } {
    const { vector, unknown } = this.matcher.lookup(ids.map((id) => this.spelled(id)));
    return { vector: Array.from(vector, (value) => Number(value.toPrecision(9))), unknown };
  }
}

export async function openVersion(objects: ObjectReader, folder: string): Promise<OpenVersion> {
  const { version, pipeline, metrics, files } = await readVersion(objects, folder);
  if (pipeline !== "embeddings") {
    throw new InputError("not-embeddings", `${folder} was made by "trainyard ${pipeline}", and holds no vectors`, {
      fix: 'Give the --out folder of a run of "trainyard embeddings".',
    });
  }
  if (!metrics.index) {
    throw new InputError("no-index", `${folder} was refused before it had a working index`, {
      fix: "Use another version. Its manifest.json says what was wrong with this one.",
    });
  }
  const matcher = await openIndex(objects, folder);
  const isNamed = files.some(({ path }) => path === VERSION_FILES.names);
  const names = isNamed ? (await storedNames.read(objects, join(folder, VERSION_FILES.names))).names : [];
  return new OpenVersion(version, matcher, new Map(names.map((name, at) => [matcher.ids[at] ?? "", name])));
}
