
// What a failure shows: rows, streams field by field, and earlier requests. See judge.Evidence.

// Where no document names the fields, each of the first bytes is one.
function bytesAsFields(stream) {
  return (stream.hex.match(/../g) ?? []).slice(0, 32).map((hex, i) => ({
    bit: 8 * i, width: 8, name: `byte ${i}`, row: -1, value: `0x${hex}`, bits: parseInt(hex, 16).toString(2).padStart(8, "0"),
  }));
}

const firstBitShown = (field) => field.bit + (field.skipped ?? 0);

// The report gives the field that differs; this finds the bit in it.
function firstDifferentBit(want, got) {
  const bitsOf = (fields) => new Map(fields.flatMap((field) => [...field.bits].map((bit, i) => [firstBitShown(field) + i, bit])));
  const others = bitsOf(got);
  return [...bitsOf(want)].find(([at, bit]) => others.has(at) && others.get(at) !== bit)?.[0];
}

function fieldBox(field, differentBit) {
  const goesOn = firstBitShown(field) + field.bits.length < field.bit + field.width;
  return element("div", field.marked ? "field marked" : "field",
    element("code", "bits", field.skipped && "…", inEights(field.bits, differentBit - firstBitShown(field)), goesOn && "…"),
    element("small", "", element("b", "", field.name), field.value && ` ${field.value}`),
    element("small", "", `bit ${field.bit}`, field.row >= 0 && `, row ${field.row}`));
}

function fieldBoxes({ stream, fields }, differentBit, differs) {
  const last = fields.at(-1);
  const goesOn = last && last.bit + last.width < 8 * stream.length;
  const endDiffers = differs && !goesOn && !fields.some((field) => field.marked);
  return element("div", "stream", fields[0]?.bit > 0 && element("div", "field", "…"),
    fields.map((field) => fieldBox(field, differentBit)),
    element("div", endDiffers ? "field marked" : "field", goesOn ? "…" : "end"));
}

function streams(evidence) {
  const sides = [
    { title: evidence.op === "encode" ? "Expected stream" : "Stream to decode", stream: evidence.stream, named: evidence.fields },
    { title: "The port's stream", stream: evidence.got_stream, named: evidence.got_fields },
  ].filter((side) => side.stream).map((side) => ({ ...side, fields: side.named ?? bytesAsFields(side.stream) }));
  const differentBit = sides.length === 2 ? firstDifferentBit(sides[0].fields, sides[1].fields) : undefined;
  return element("div", "sides", sides.map((side) => {
    const { hex, length } = side.stream;
    const inHex = element("code", "", inEights(hex), hex.length < 2 * length && "…");
    const title = element("h4", "", `${side.title}, ${counted(length, "byte")}`);
    if (!side.named && sides.length === 1) return element("div", "", title, inHex);
    return element("div", "", title, fieldBoxes(side, differentBit, evidence.difference),
      hex && element("details", "", element("summary", "", element("small", "", "In hex")), inHex));
  }));
}

const row = (label, text, marked) =>
  element("div", marked ? "row marked" : "row", element("span", "", label), element("span", "", text));

function rows(title, excerpt) {
  return excerpt && element("div", "", element("h4", "", `${title}, ${excerpt.total} in all`),
    (excerpt.shown ?? []).map((text, i) => row(String(excerpt.first + i), text, excerpt.first + i === excerpt.marked)));
}

function difference(d) {
  return d?.field && element("div", "difference",
    element("h4", "", `First difference: ${d.field}, at bit ${d.bit}`, d.row >= 0 && `, row ${d.row}`),
    d.want && row("expected", d.want), d.got && row("got", d.got));
}

function evidenceParts(evidence, cause) {
  const rowsTitle = evidence.op === "encode" ? "Input rows" : cause === "accepted" ? "Original rows" : "Expected rows";
  const parameters = Object.entries(evidence.params ?? {}).map((pair) => pair.join("=")).join(" ");
  return [
    parameters && element("p", "", "Parameters: ", element("code", "", parameters)),
    element("div", "sides", rows(rowsTitle, evidence.rows), rows("The port's rows", evidence.got_rows)),
    difference(evidence.difference),
    streams(evidence),
  ];
}

function failureParts({ message, evidence, cause, requests }) {
  return [
    message && element("p", "", message),
    requests && element("div", "requests", element("h4", "", "The requests that show it, to a fresh port and in this order"),
      requests.map((request, i) => row(String(i + 1), request))),
    ...(evidence ? evidenceParts(evidence, cause) : []),
  ];
}
