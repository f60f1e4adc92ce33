/** What every stand-in asks before it serves a call. The rehearsal answers from the stack's IAM bindings. */
export interface Access {
  /** The `caller` that the client was given, which in the rehearsal is a service account's address. */
  caller: string;
  /** Google's name for it, such as `storage.objects.create`. */
  permission: string;
  /** A bucket, topic or dataset by its short name, or the project as a whole. */
  resource: { kind: "project" | "bucket" | "topic" | "dataset" | "service" | "repository" | "account"; name: string };
}

export interface StandInOptions {
  /** A stand-in answers a refusal as Google would: 403, or PERMISSION_DENIED. By default everything is allowed. */
  allows?(access: Access): boolean;
  /**
   * Asked after a call that creates something has taken effect. On true, the caller sees a broken connection or
   * UNAVAILABLE in place of the reply. `call` is a short name such as `storage.insert`, and `subject` names the thing.
   */
  losesReply?(call: string, subject: string): boolean;
}

export interface StandIn {
  /** 127.0.0.1:PORT */
  address: string;
  close(): Promise<void>;
}
