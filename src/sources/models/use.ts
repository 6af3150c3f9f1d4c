// The `model` key of a line: what a call used, with digests in place of anything that was said.
import type { ModelUse } from '../../chain/entry.js';
import { digestOfToolUse } from '../../outcome/likeness.js';
import { Pending } from '../pending.js';
import type { Reply } from './api.js';
import type { ModelRequest } from './request.js';

type Digest = (text: string) => string;

const MAX_RESULTS = 16;
const MAX_OPENING_CHARS = 16_384;
const MAX_KEPT_ARGS_CHARS = 1024;

/** The calls that replies asked for, by id. With `previous_response_id`, the next request holds only the result. */
const askedCalls = new Pending<{ tool: string; args: string; conversation?: string }>();

/** Of a list of parts only the texts count, where it has nothing else: clients move their cache marks about. */
function contentOf(value: unknown): unknown {
  const texts = Array.isArray(value) ? value.map((part) => (part as { text?: unknown } | null)?.text) : undefined;
  return texts?.every((text) => typeof text === 'string') ? texts.join('\n') : value;
}

/** What is known before the reply. The redactor drops any value of the wrong type. */
export function useOfRequest({ prompt, bytes }: ModelRequest): ModelUse {
  return { name: prompt.model, messages: prompt.messages, requestBytes: bytes };
}

export function useOfReply({ model, id, inputTokens, outputTokens, finish, calls }: Reply): ModelUse {
  const names = calls.length > 0 ? calls.map(({ name }) => name) : undefined;
  return {
    inputTokens,
    outputTokens,
    finish,
    calls: names,
    requestId: id,
    ...(typeof model === 'string' && model && { name: model }),
  };
}

/** The digests by which a loop is found. They go only on an answered call, so that a retry repeats none. */
export function digestsOf({ prompt }: ModelRequest, reply: Reply, digest: Digest): ModelUse {
  const opening = JSON.stringify(contentOf(prompt.opening));
  let conversation = (opening && digest(opening.slice(-MAX_OPENING_CHARS))) || undefined;
  const results = prompt.results.slice(-MAX_RESULTS).flatMap(({ id, tool, args, result }) => {
    const asked = askedCalls.take(id);
    conversation = asked?.conversation ?? conversation;
    const name = tool ?? asked?.tool;
    return name ? { tool: name, digest: digestOfToolUse(digest, args ?? asked?.args, contentOf(result)) } : [];
  });
  for (const { id, name, args } of reply.calls) {
    if (!id || typeof args !== 'string') continue;
    askedCalls.add(id, { tool: name, args: args.length > MAX_KEPT_ARGS_CHARS ? digest(args) : args, conversation });
  }
  return { conversation, results: results.length > 0 ? results : undefined };
}
