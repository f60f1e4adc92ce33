import { InputError } from "../../../../shared/errors/index.js";
import { quote, type Table, tableOf, type WantedColumn, type WantedColumns } from "../../../../shared/tables/index.js";
import type { PackageFiles, Resource } from "./package.js";

const required = (name: string): WantedColumn => ({ names: [name], required: true });
const optional = (name: string): WantedColumn => ({ names: [name] });

const DEPLOYMENTS = { deploymentID: required("deploymentID"), locationID: optional("locationID") };
const MEDIA = {
  mediaID: required("mediaID"),
  deploymentID: required("deploymentID"),
  timestamp: required("timestamp"),
  filePath: { ...required("filePath"), verbatim: true },
  fileMediatype: optional("fileMediatype"),
};
const OBSERVATIONS = {
  deploymentID: required("deploymentID"),
  mediaID: optional("mediaID"),
  eventID: optional("eventID"),
  eventStart: required("eventStart"),
  eventEnd: required("eventEnd"),
  observationLevel: optional("observationLevel"),
  observationType: required("observationType"),
  scientificName: optional("scientificName"),
};

export interface PackageTables {
  deployments: Table<keyof typeof DEPLOYMENTS>;
  media: Table<keyof typeof MEDIA>;
  observations: Table<keyof typeof OBSERVATIONS>;
}

export async function openTables(
  name: string,
  files: PackageFiles,
  paths: Record<Resource, string>,
): Promise<PackageTables> {
  const open = async <Key extends string>(resource: Resource, columns: WantedColumns<Key>): Promise<Table<Key>> => {
    const content = await files.inspect(paths[resource]);
    if (content) return tableOf(content, { columns });
    throw new InputError(
      "source-not-found",
      `${name} names ${quote(paths[resource])} as its ${resource} table, which is not there`,
      {
        fix: "Keep the package's files together, or download it again.",
      },
    );
  };
  return {
    deployments: await open("deployments", DEPLOYMENTS),
    media: await open("media", MEDIA),
    observations: await open("observations", OBSERVATIONS),
  };
}

/** The standard's tables write a missing value in any of these ways. */
export function present(cell: string): string {
  return cell === "NA" || cell === "NaN" || cell === "nan" ? "" : cell;
}
