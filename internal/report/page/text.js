"use strict";

const LONGEST_WORD = 34; // what a line of the narrowest screen holds

function plainElement(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// Bits and hex may wrap after every eighth digit. The marked digit is counted from 0.
function inEights(digits, marked = -1) {
  return (digits.match(/.{1,8}/g) ?? []).map((group, i) => {
    const at = marked - 8 * i;
    if (!(at >= 0 && at < group.length)) return plainElement("span", "eight", group);
    return plainElement("span", "eight", group.slice(0, at), plainElement("mark", "", group[at]), group.slice(at + 1));
  });
}

// A browser would break "-1e-9" and "STREAM-CUT" at their hyphens, "f(x)" at its bracket, and a long path anywhere.
const BREAKABLE = /(\S*(?:[-?|]|\S[<([{]|\S{25})\S*)/;

function wholeWords(text) {
  const whole = (word) => plainElement("span", "word", word);
  const pieces = (word) => word.split(/([0-9a-f]{25,})/).flatMap((part, i) =>
    (i % 2 ? inEights(part) : part.split(/(?<=[/,=])/).filter(Boolean).map(whole)));
  return text.split(BREAKABLE).flatMap((part, i) => {
    if (i % 2 === 0) return part ? [part] : [];
    return part.length > LONGEST_WORD || /[01]{25}/.test(part) ? pieces(part) : [whole(part)];
  });
}

function keepWordsWhole(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((text) => BREAKABLE.test(text.data) && !text.parentElement.closest("svg"))) {
    text.replaceWith(...wholeWords(text.data));
  }
}

// Text from a port enters the page only here: as text, with control characters spelled out.
function element(tag, className, ...children) {
  const spell = (c) => `\\u{${c.codePointAt(0).toString(16)}}`;
  const asNodes = (child) => (child instanceof Node ? [child] : wholeWords(String(child).replace(/\p{C}/gu, spell)));
  return plainElement(tag, className, ...children.flat().filter(Boolean).flatMap(asNodes));
}

const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
