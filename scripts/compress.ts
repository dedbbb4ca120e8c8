// Run by the build: puts a `.br` and a `.gz` copy beside every file in a folder.
import { readdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

const [root = "", effort] = process.argv.slice(2);
const best = effort === "best";
const params = { [constants.BROTLI_PARAM_QUALITY]: best ? 11 : 1, [constants.BROTLI_PARAM_LGWIN]: 24 };

async function compress(folder: string): Promise<unknown> {
  const copy = async (file: string) => {
    const bytes = await readFile(file);
    await writeFile(`${file}.br`, await promisify(brotliCompress)(bytes, { params }));
    await writeFile(`${file}.gz`, await promisify(gzip)(bytes, { level: best ? 9 : 1 }));
  };
  const entries = await readdir(folder, { withFileTypes: true });
  return Promise.all(entries.map((entry) => (entry.isDirectory() ? compress : copy)(path.join(folder, entry.name))));
}

void compress(root);
