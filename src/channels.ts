import { channel } from 'node:diagnostics_channel';
import { quietly } from './errors.js';

// Node may collect a channel that nobody holds, subscribers and all.
const channels = new Set<unknown>();

/** Node turns a subscriber's error into an uncaught one, so none may escape. Returns the function that stops it. */
export function listen<Message>(name: string, onMessage: (message: Message) => void): () => void {
  const held = channel(name);
  const subscriber = (message: unknown): void => quietly(() => onMessage(message as Message));
  channels.add(held);
  held.subscribe(subscriber);
  return () => void held.unsubscribe(subscriber);
}
