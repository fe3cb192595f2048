"use strict";

const BATCH = 25;
const HUES = [210, 45, 140, 285, 175, 85, 245, 315];

// Text from a port enters the page only here: as text, with control characters spelled out.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  const spell = (c) => `\\u{${c.codePointAt(0).toString(16)}}`;
  node.append(...children.filter(Boolean).map((child) => (child instanceof Node ? child : String(child).replace(/\p{C}/gu, spell))));
  return node;
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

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

function fieldBox(field, differentBit, hueOf) {
  const bits = element("span", "bits", field.skipped && "…");
  const at = differentBit - firstBitShown(field);
  if (at >= 0 && at < field.bits.length) {
    bits.append(field.bits.slice(0, at), element("mark", "", field.bits[at]), field.bits.slice(at + 1));
  } else {
    bits.append(field.bits);
  }
  if (firstBitShown(field) + field.bits.length < field.bit + field.width) bits.append("…");
  const box = element("div", field.marked ? "field marked" : "field", bits, element("small", "", field.name),
    element("small", "", field.value), element("small", "", `bit ${field.bit}`, field.row >= 0 && `, row ${field.row}`));
  box.style.setProperty("--hue", hueOf(field.name));
  box.style.setProperty("--characters", Math.max(bits.textContent.length, 14));
  return box;
}

// The streams scroll together, so that they line up as far as they agree.
function streams(evidence) {
  const sides = [
    [evidence.op === "encode" ? "Expected stream" : "Stream to decode", evidence.stream, evidence.fields],
    ["The port's stream", evidence.got_stream, evidence.got_fields],
  ].filter(([, stream]) => stream).map(([title, stream, fields]) => ({ title, stream, fields: fields ?? bytesAsFields(stream) }));
  const differentBit = sides.length === 2 ? firstDifferentBit(sides[0].fields, sides[1].fields) : undefined;
  const names = [...new Set(sides.flatMap((side) => side.fields.map((field) => field.name)))];
  const hueOf = (name) => HUES[names.indexOf(name) % HUES.length];

  return element("div", "streams", element("div", "", ...sides.flatMap(({ title, stream, fields }) => {
    const last = fields.at(-1);
    const goesOn = last && last.bit + last.width < 8 * stream.length;
    const endDiffers = evidence.difference && !goesOn && !fields.some((field) => field.marked);
    const end = element("div", endDiffers ? "field marked" : "field", goesOn ? "…" : "end");
    end.style.setProperty("--characters", 4);
    return [
      element("h4", "", `${title}, ${stream.length} bytes`),
      element("div", "stream", fields[0]?.bit > 0 && "…", ...fields.map((field) => fieldBox(field, differentBit, hueOf)), end),
    ];
  })));
}

function rows(title, excerpt) {
  return excerpt && element("div", "", element("h4", "", `${title}, ${excerpt.total} in all`), element("div", "rows",
    ...excerpt.shown.map((row, i) => {
      const marked = excerpt.first + i === excerpt.marked;
      return element("div", marked ? "marked" : "", `${marked ? ">" : " "} ${String(excerpt.first + i).padStart(4)}  ${row}`);
    })));
}

function hex(title, stream) {
  return stream?.hex && element("details", "", element("summary", "", title),
    element("code", "", stream.hex, stream.hex.length < 2 * stream.length && "…"));
}

function evidenceParts(failure) {
  const { evidence } = failure;
  const d = evidence.difference;
  const rowsTitle = evidence.op === "encode" ? "Input" : failure.cause === "accepted" ? "Original rows" : "Expected rows";
  return [
    evidence.params && element("p", "", "Parameters: ", element("code", "", Object.entries(evidence.params).map((p) => p.join("=")).join(" "))),
    streams(evidence),
    d && element("div", "difference", element("b", "", `First difference: ${d.field || "the row that begins"}${d.field && ","} at bit ${d.bit}`, d.row >= 0 && `, row ${d.row}`),
      element("div", "rows", `expected  ${d.want}`), element("div", "rows", `got       ${d.got}`)),
    element("div", "sides", rows(rowsTitle, evidence.rows), rows("The port's rows", evidence.got_rows)),
    hex("The stream in hex", evidence.stream),
    hex("The port's stream in hex", evidence.got_stream),
  ];
}

function failureBox(failure, open) {
  const box = element("details", "failure",
    element("summary", "", element("code", "", failure.id), ` ${failure.cause}`, failure.status === "known-failure" && ", known"));
  box.addEventListener("toggle", () => {
    const absent = failure.same_as ? `This follows from ${failure.same_as}.` : "The report keeps no streams for this case; run it alone with --case.";
    box.append(element("div", "", element("p", "", failure.message), ...(failure.evidence ? evidenceParts(failure) : [element("small", "", absent)])));
    const scroller = box.querySelector(".streams");
    const mark = box.querySelector("mark") ?? box.querySelector(".field.marked");
    if (mark) scroller.scrollLeft = mark.getBoundingClientRect().left - scroller.getBoundingClientRect().left - 0.6 * scroller.clientWidth;
  }, { once: true });
  box.open = open;
  return box;
}

function failureList(failures) {
  const list = element("div", "");
  const more = element("button", "more");
  more.onclick = () => {
    const from = list.childElementCount;
    list.append(...failures.slice(from, from + BATCH).map((failure, i) => failureBox(failure, from + i === 0)));
    const left = failures.length - list.childElementCount;
    more.textContent = `Show more (${left} left)`;
    more.hidden = left === 0;
  };
  more.onclick();
  return [list, more];
}

function panelFor(button) {
  const cell = button.closest("td");
  const port = cell.closest("table").rows[0].cells[cell.cellIndex].cloneNode(true);
  const body = element("td", "", element("h3", "", ...port.childNodes));
  body.colSpan = cell.parentElement.cells.length;
  const panel = element("tr", "failures", body);
  cell.parentElement.after(panel);
  unpack(button.dataset.failures).then((failures) => body.append(...failureList(failures)));
  return panel;
}

for (const button of document.querySelectorAll("[data-failures]")) {
  let panel;
  button.onclick = () => {
    const open = button.getAttribute("aria-expanded") === "false";
    button.setAttribute("aria-expanded", open);
    panel ??= panelFor(button);
    panel.hidden = !open;
  };
}
