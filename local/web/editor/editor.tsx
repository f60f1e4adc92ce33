import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { ErrorBody, OptionInfo, Overview, PipelineView, RunView } from "../../dev/views.js";
import { get, post, useAction, useAnswer, useLive } from "../api.js";
import { nearby } from "../format.js";
import { Problem } from "../parts/notices.js";
import { go, useTitle } from "../router.js";
import { useDraft } from "./draft.js";
import { Options } from "./options.js";

/** The options are listed beside the editor. */
function forEditor(error: ErrorBody): ErrorBody {
  return {
    ...error,
    fix: error.fix.replace(/Run "trainyard \w+ --help" to see the options\./, "See the list of options."),
  };
}

export function Editor({ query, overview }: { query: URLSearchParams; overview: Overview }): JSX.Element {
  useTitle("New run");
  const { data: pipelines = [] } = useLive<PipelineView[]>("/api/pipelines", 600_000);
  const { text, edit, load, restore } = useDraft();
  const [example, starting] = [useAction(), useAction()];
  const box = useRef<HTMLTextAreaElement>(null);
  const check = useAnswer<{ error?: ErrorBody }>(() => (text.trim() ? post("/api/check", text) : undefined), [text]);
  const problem = check?.data ? check.data.error && forEditor(check.data.error) : check?.error;
  const named = /\bpipeline"?\s*:\s*["']?(\w+)/.exec(text)?.[1];
  const pipeline = pipelines.find(({ name }) => name === named);

  const from = query.get("from");
  useEffect(() => {
    if (!from) return;
    void get<RunView>(`/api/runs/${encodeURIComponent(from)}`).then(({ data }) => {
      if (data?.requestText) load(data.requestText);
      go("/new", { replace: true });
    });
  }, [from]);

  const loadExample = async (name: string): Promise<void> => {
    const made = await example.send<{ text: string }>(`/api/examples/${name}`);
    if (made) load(made.text);
    box.current?.focus();
  };
  const addOption = ({ name, type, default: usual }: OptionInfo): void => {
    const value = type === "boolean" ? !usual : usual;
    edit(`${text.trimEnd()}\n${name}: ${value === undefined ? "" : JSON.stringify(value)}`);
    box.current?.focus();
  };
  const start = async (): Promise<void> => {
    const started = await starting.send<{ id: string }>("/api/runs", text);
    if (started) go(`/runs/${started.id}`);
  };

  return (
    <>
      <div class="heading">
        <h1>New run</h1>
      </div>
      <p class="soft" role="status">
        {example.busy
          ? "Generating the example's data…"
          : "Start from an example on generated data, or write your own."}
      </p>
      <div class="examples">
        {pipelines.map(({ name, description }) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === named}
            aria-disabled={example.busy}
            onClick={() => loadExample(name)}
          >
            <b>{name}</b> <span class="soft">{description}</span>
          </button>
        ))}
      </div>
      <Problem error={example.error} />
      <div class="columns">
        <section>
          <h2>
            <label for="request">Request</label>
          </h2>
          <textarea
            id="request"
            ref={box}
            rows={12}
            spellcheck={false}
            placeholder={"pipeline: images\nsource: data/photos\nout: birds"}
            aria-invalid={Boolean(problem)}
            aria-describedby="verdict"
            value={text}
            onInput={({ currentTarget }) => edit(currentTarget.value)}
            onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && start()}
          />
          <div id="verdict">
            <Problem
              error={problem ?? (starting.error?.kind === "input" && text.trim() ? undefined : starting.error)}
            />
          </div>
          <p class="submit">
            <button type="button" class="primary" aria-disabled={starting.busy || Boolean(problem)} onClick={start}>
              Start run
            </button>
            <span class="soft">
              or <kbd>Ctrl</kbd> <kbd>Enter</kbd>
            </span>
            {restore && (
              <button type="button" onClick={restore}>
                Bring back my draft
              </button>
            )}
            {check?.data && !problem && <span class="good">The request fits the schema.</span>}
          </p>
          <p class="soft">
            YAML or JSON. A relative input starts from <code>{nearby(overview.inbox, overview)}/</code>, and a relative
            output from <code>{`${nearby(overview.output, overview)}/${pipeline?.name ?? "PIPELINE"}/`}</code>.
          </p>
        </section>
        {pipeline && <Options key={pipeline.name} pipeline={pipeline} text={text} onAdd={addOption} />}
      </div>
    </>
  );
}
