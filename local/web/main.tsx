import { type JSX, render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Overview } from "../dev/views.js";
import { useLive } from "./api.js";
import { Editor } from "./editor/editor.js";
import { Models } from "./models/models.js";
import { Problem } from "./parts/notices.js";
import { useAddress } from "./router.js";
import { RunList } from "./runs/list.js";
import { RunPage } from "./runs/run.js";
import { Triggers } from "./triggers.js";

const SECTIONS = [
  ["runs", "/", "Runs"],
  ["new", "/new", "New run"],
  ["models", "/models", "Models"],
  ["triggers", "/triggers", "Triggers"],
];

function View({ address, overview }: { address: URL; overview: Overview }): JSX.Element {
  const [, section, id, tab] = address.pathname.split("/");
  const query = address.searchParams;
  if (section === "runs" && id) return <RunPage key={id} id={id} tab={tab} query={query} overview={overview} />;
  if (section === "new") return <Editor query={query} overview={overview} />;
  if (section === "models") return <Models query={query} overview={overview} />;
  if (section === "triggers") return <Triggers overview={overview} />;
  return <RunList query={query} overview={overview} />;
}

function App(): JSX.Element {
  const address = useAddress();
  const { data: overview, error } = useLive<Overview>("/api", 1000);
  const [, section, id] = address.pathname.split("/");
  const main = useRef<HTMLElement>(null);
  const isFirstView = useRef(true);
  // A link that was followed has gone from the page, and the keyboard would be left nowhere.
  useEffect(() => {
    if (!isFirstView.current) main.current?.focus({ preventScroll: true });
    isFirstView.current = false;
  }, [section, id]);

  return (
    <>
      <a class="skip" href="#main">
        Skip to the content
      </a>
      <header class="top">
        <a class="brand" href="/">
          <img src="/icon.svg" alt="" width={24} height={24} /> Trainyard
        </a>
        <nav aria-label="Sections">
          {SECTIONS.map(([name, href, title]) => (
            <a key={name} href={href} aria-current={name === (section || "runs") ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class={`link ${error ? "down" : "up"}`}>{error ? "Offline" : "Live"}</span>
      </header>
      <main id="main" ref={main} tabIndex={-1}>
        <Problem error={error} />
        <Problem error={overview?.settings.error} title="The settings from before this change are still in use" />
        {overview && <View address={address} overview={overview} />}
      </main>
    </>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
