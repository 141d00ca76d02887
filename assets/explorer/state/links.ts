// Settings as the end of a URL.

import type { Fields } from "../picture.ts";
import type { Facts } from "../protocol.ts";
import { only } from "./plan.ts";

const BULKY = 500;

export const queryOf = (fields: Fields) => String(new URLSearchParams(fields)).replaceAll("%2C", ",");

/** Servers refuse a long query, so bulky fields go after the #, which is never sent. Null if even that is too long. */
export function linkTo(
  fields: Fields,
  { longest_query, longest_link }: Pick<Facts, "longest_query" | "longest_link">,
): string | null {
  const query = queryOf(fields);
  if (query.length <= longest_query) return `?${query}`;
  const part = (isBulky: boolean) => queryOf(only(fields, (_, text) => text.length > BULKY === isBulky));
  return query.length <= longest_link ? `?${part(false)}#${part(true)}` : null;
}

export function fieldsIn({ search, hash }: { search: string; hash: string }): Fields {
  return Object.fromEntries(new URLSearchParams(`${search}&${hash.includes("=") ? hash.slice(1) : ""}`));
}
