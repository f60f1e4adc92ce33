/** The import rules: cli → local → functions → shared, and infra → the functions' declarations and request check. */
const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const OURS = "^(bench|build|cli|functions|infra|local|shared|test)/";

module.exports = {
  forbidden: [
    forbid("no-cycles", {}, { circular: true }),
    // The imports of package.json name built files.
    forbid("everything-resolves", {}, { couldNotResolve: true, pathNot: "^#" }),
    forbid("shared-stands-alone", { path: "^shared/" }, { path: OURS, pathNot: "^shared/" }),
    forbid("functions-use-only-shared", { path: "^functions/" }, { path: OURS, pathNot: "^(functions|shared)/" }),
    forbid("local-is-below-cli", { path: "^local/" }, { path: OURS, pathNot: "^(local|functions|shared)/" }),
    forbid("cli-goes-through-local", { path: "^cli/" }, { path: OURS, pathNot: "^(cli|local|shared)/" }),
    forbid(
      "infra-sees-only-declarations",
      { path: "^infra/" },
      {
        path: OURS,
        pathNot: "^(infra/|functions/(index|runs/start-run)\\.ts$|shared/(define|settings|errors|digest)/)",
      },
    ),
    forbid("runner-imports-nothing-of-ours", { path: "^local/runner/" }, { path: OURS, pathNot: "^local/runner/" }),
    forbid(
      "no-pipeline-imports-another",
      { path: "^functions/([^/]+)/" },
      { path: "^functions/", pathNot: "^functions/$1/" },
    ),
    forbid(
      "functions-see-only-ports",
      // runtime/ is the code inside a user's main.mjs, and source/ gives the compilers the real folder that they need.
      // load-check/ starts a process, and gives it real files.
      { path: "^functions/[^/]+/", pathNot: "^functions/(component/(runtime|source)|embeddings/load-check)/" },
      {
        path: "^(shared/gcp/|node_modules/(@google-cloud|@duckdb|undici)/|(fs|fs/promises|net|https?|child_process)$)",
      },
    ),
    forbid(
      "google-clients-stay-in-gcp",
      { path: "^(shared|local|cli)/", pathNot: "^shared/gcp/" },
      { path: "^node_modules/@google-cloud/" },
    ),
    forbid(
      "cloud-only-clients-stay-in-the-cloud",
      {
        path: "^(cli|functions|infra|local|shared)/",
        pathNot: "^(functions/main\\.ts$|shared/gcp/(index\\.ts$|vertex/|builds/))",
      },
      { path: "^shared/gcp/(index\\.ts$|vertex/|builds/)" },
    ),
    forbid("nothing-imports-the-page", { pathNot: "^local/web/" }, { path: "^local/web/" }),
    forbid(
      "the-page-knows-the-server-by-its-json",
      { path: "^local/web/" },
      { path: OURS, pathNot: "^(local/web/|local/dev/views\\.ts$|shared/text/)" },
    ),
    forbid("shared-has-no-loose-files", { path: "^shared/[^/]+$" }, {}),
    forbid(
      "the-product-needs-no-dev-dependency",
      // The page is bundled when the package is built. The rest runs only from the functions' archive, which has
      // dependencies of its own.
      {
        path: "^(cli|functions|infra|local|shared)/",
        pathNot: "^(local/web/|functions/main\\.ts$|shared/gcp/(vertex|builds)/)",
      },
      { dependencyTypes: ["npm-dev"], dependencyTypesNot: ["npm-peer", "type-only"], pathNot: "^node_modules/@types/" },
    ),
  ],
  options: {
    doNotFollow: { path: "node_modules|^dist/" },
    preserveSymlinks: true,
    tsPreCompilationDeps: true,
    tsConfig: { fileName: "tsconfig.json" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "node", "default"] },
  },
};
