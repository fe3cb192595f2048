// These tests call the library alone, and assert what it does today. docs/peers.md explains each.
import assert from 'node:assert/strict'
import test from 'node:test'
import { deltaBinaryUnpack } from 'hyparquet/src/delta.js'

function unpack(hex, count) {
  const values = new BigInt64Array(count)
  deltaBinaryUnpack({ view: new DataView(new Uint8Array(Buffer.from(hex, 'hex')).buffer), offset: 0 }, count, values)
  return [...values]
}

test('the number of miniblocks is used unchecked as an array length', () => {
  assert.throws(() => unpack('00' + 'ffffffff0f' + '020000', 2), /Invalid typed array length: -1/)
})

test('a cut stream throws', () => {
  assert.deepEqual(unpack('80010402000200000000', 2), [0n, 1n])
  assert.throws(() => unpack('800104020002000000', 2), /outside the bounds of the DataView/)
})
