// A static host behind a slow link. The server holds the bytes back, as a browser's own throttling
// leaves out some of what workers fetch.
import { readFileSync, readdirSync, statSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { extname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

const CHUNK_BYTES = 8192;
const TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

export class SlowHost {
  bytesSent = 0;
  readonly #gzipped = new Map<string, Buffer>();
  readonly #bytesPerMs: number;
  /** All responses share the link, and take turns by the chunk. */
  #linkFreeAt = 0;

  constructor(directory: string, megabitsPerSecond: number) {
    this.#bytesPerMs = (megabitsPerSecond * 1000) / 8;
    for (const name of readdirSync(directory, { recursive: true, encoding: 'utf8' })) {
      const path = `${directory}/${name}`;
      if (statSync(path).isFile()) this.#gzipped.set(`/${name}`, gzipSync(readFileSync(path)));
    }
  }

  async respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const askedAt = performance.now();
    const path = request.url === '/' ? '/index.html' : (request.url ?? '');
    const body = this.#gzipped.get(path);
    if (!body) {
      response.writeHead(404).end();
      return;
    }
    response.writeHead(200, {
      'Content-Type': TYPES[extname(path)] ?? 'text/plain',
      'Content-Encoding': 'gzip',
      'Cache-Control': 'max-age=600',
    });
    for (let start = 0; start < body.length; start += CHUNK_BYTES) {
      const chunk = body.subarray(start, start + CHUNK_BYTES);
      this.#linkFreeAt = Math.max(this.#linkFreeAt, askedAt) + chunk.length / this.#bytesPerMs;
      await sleep(Math.max(0, this.#linkFreeAt - performance.now()));
      response.write(chunk);
      this.bytesSent += chunk.length;
    }
    response.end();
  }
}
