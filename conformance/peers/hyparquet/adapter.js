// Serves DELTA_BINARY_PACKED for 64-bit integers: hyparquet-writer encodes and hyparquet decodes.
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js'
import { ByteWriter } from 'hyparquet-writer'
import { deltaBinaryPack } from 'hyparquet-writer/src/delta.js'

// Each operation converts its payload, and returns the call to the library, which alone is timed.
const operations = {
  encode(payload) {
    const values = new BigInt64Array(payload.buffer)
    return () => {
      const writer = new ByteWriter()
      deltaBinaryPack(writer, values, 'INT64')
      return writer.getBytes()
    }
  },
  decode(payload, keys) {
    const view = new DataView(payload.buffer)
    const values = new BigInt64Array(Number(keys.count))
    return () => {
      deltaBinaryUnpack({ view, offset: 0 }, values.length, values)
      return values
    }
  },
}

function installedVersion(name) {
  return JSON.parse(readFileSync(new URL(`node_modules/${name}/package.json`, import.meta.url))).version
}

// A plain Error is thrown on purpose. hyparquet leaves the check for the end of its input to DataView, so a read past
// the end is a refusal too. Anything else is a runtime fault.
function isRefusal(error) {
  return error.constructor === Error || error instanceof RangeError && error.message.includes('DataView')
}

function answer(op, format, hex, keys) {
  if (op === 'hello') {
    const version = `${installedVersion('hyparquet')}+writer-${installedVersion('hyparquet-writer')}`
    return `ok x protocol=1 name=hyparquet version=${version} formats=any-ints`
  }
  if (!Object.hasOwn(operations, op) || format !== 'any-ints') return 'unsupported x'
  try {
    const call = operations[op](new Uint8Array(Buffer.from(hex.slice(1), 'hex')), keys)
    const result = call()
    const repeat = Number(keys.repeat ?? 0)
    const began = process.hrtime.bigint()
    for (let i = 0; i < repeat; i++) call()
    const timing = repeat > 0 ? ` ns=${process.hrtime.bigint() - began}` : ''
    return `ok x${Buffer.from(result.buffer, result.byteOffset, result.byteLength).toString('hex')}${timing}`
  } catch (error) {
    return `${isRefusal(error) ? 'reject' : 'error'} x${Buffer.from(String(error)).toString('hex')}`
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [seq, op, format, hex, ...pairs] = line.split(' ')
  const keys = Object.fromEntries(pairs.map(pair => pair.split('=')))
  process.stdout.write(`\n@tick ${seq} ${answer(op, format, hex, keys)} .\n`)
}
