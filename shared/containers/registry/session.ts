/** Signs in when a registry asks, and tries again after a passing fault. */
import { setTimeout } from "node:timers/promises";
import { hasCode, PermanentError, TransientError } from "../../errors/index.js";
import type { Repository } from "../reference.js";
import { answerChallenge, type Login } from "./auth.js";
import { RegistryBusy, refusal } from "./refusals.js";
import type { Message, Reply, Wire } from "./wire.js";

export type Access = "pull" | "pull,push";

/** What differs between one machine and the cloud. */
export interface RegistryPolicy {
  /** The origin that serves a repository. Throws if this access is not allowed. */
  originOf(repository: Repository, access: Access): string;
  loginFor(repository: Repository): Promise<Login | undefined>;
  deniedFix(repository: Repository): string;
  /** Whether a host that cannot be reached at all is worth waiting minutes for. */
  isPatient: boolean;
  firstPauseMs?: number;
}

export interface Call extends Omit<Message, "url"> {
  repository: Repository;
  access: Access;
  /** From the repository's own address, unless the registry has given a whole one. */
  at: string | URL;
  /** A repository to be read besides, for a mount. */
  from?: Repository;
  /** Any other status is an error. */
  expect: readonly number[];
  action: string;
}

const ATTEMPTS = 5;
const LONGEST_PAUSE_MS = 30_000;

export class Session {
  private readonly logins = new Map<string, Promise<Login | undefined>>();
  private readonly authorizations = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly wire: Wire,
    private readonly policy: RegistryPolicy,
  ) {}

  async send({ repository, access, at, from, expect, action, ...rest }: Call): Promise<Reply> {
    const origin = this.policy.originOf(repository, access);
    const message = { ...rest, url: new URL(at, `${origin}/v2/${repository.path}/`) };
    const scopes = [`repository:${repository.path}:${access}`, ...(from ? [`repository:${from.path}:pull`] : [])];
    const key = [origin, ...scopes].join(" ");

    const held = this.authorizations.get(key);
    let reply = await this.wire.send(message, { origin, authorization: await held?.catch(() => undefined) });
    // A challenge from wherever a redirect led is not the registry's, and gets no answer.
    if (reply.status === 401 && reply.url.origin === origin) {
      const challenge = reply.header("www-authenticate") ?? "";
      await reply.discard();
      if (this.authorizations.get(key) === held) {
        const answer = this.loginFor(repository).then((login) =>
          answerChallenge(this.wire, origin, challenge, scopes, login),
        );
        this.authorizations.set(key, answer);
      }
      const authorization = await this.authorizations.get(key);
      if (authorization) reply = await this.wire.send(message, { origin, authorization });
    }
    if (expect.includes(reply.status)) return reply;
    throw await refusal(reply, action, this.policy.deniedFix(repository));
  }

  async retrying<T>(work: () => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        await this.recover(error, attempt);
      }
    }
  }

  /** Pauses before another attempt, or throws if there should be none. */
  async recover(error: unknown, attempt: number): Promise<void> {
    const { signal } = this.wire;
    signal.throwIfAborted();
    if (!(error instanceof TransientError)) throw error;
    const askedMs = error instanceof RegistryBusy ? error.retryAfterMs : 0;
    if (attempt >= ATTEMPTS || askedMs > LONGEST_PAUSE_MS) {
      const isHopeless = !this.policy.isPatient && hasCode(error, "unreachable");
      throw isHopeless ? new PermanentError(error.code, error.message, { fix: error.fix, cause: error }) : error;
    }
    const pauseMs = Math.max(askedMs, (this.policy.firstPauseMs ?? 200) * 2 ** (attempt - 1));
    await setTimeout(pauseMs, undefined, { signal }).catch(() => signal.throwIfAborted());
  }

  /** A credential helper may ask for a passphrase, so each repository's is run once. */
  private loginFor(repository: Repository): Promise<Login | undefined> {
    const key = `${repository.registry}/${repository.path}`;
    const login = this.logins.get(key) ?? this.policy.loginFor(repository);
    this.logins.set(key, login);
    login.catch(() => this.logins.delete(key));
    return login;
  }
}
