/** A failure that the user can mend. Entries print its message alone, with no stack. */
export class UserError extends Error {
  /** The job could not be carried out at all, as when pytest cannot start. */
  readonly incomplete: boolean;

  constructor(message: string, options: { incomplete?: boolean; cause?: unknown } = {}) {
    super(message, { cause: options.cause });
    this.incomplete = options.incomplete ?? false;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
