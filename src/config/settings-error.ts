import { UserError } from "../domain/errors.ts";

/** The project exists, but its settings cannot be used. */
export class SettingsError extends UserError {}
