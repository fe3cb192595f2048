
const BATCH = 20;
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

const unpacked = new Map();

// The details of a port's findings, by address. See pack in htmldetails.go.
function detailsOf(port) {
  if (!unpacked.has(port)) {
    const bytes = Uint8Array.from(atob(port.dataset.details.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    unpacked.set(port, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json());
  }
  return unpacked.get(port);
}

// Where the browser denies the clipboard, the text is selected instead.
function commandBox({ purpose, line }) {
  const code = element("code", "", line);
  const button = element("button", "", "Copy");
  button.setAttribute("aria-live", "polite");
  button.onblur = () => { button.textContent = "Copy"; };
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Selected";
    }
  };
  return element("div", "", element("h4", "", purpose), element("div", "command", code, button));
}

function caseBox(failure) {
  const box = element("details", "case",
    element("summary", "", element("code", "", failure.id), " ", element("small", "", failure.cause)));
  box.addEventListener("toggle", () => box.append(element("div", "", failureParts(failure))), { once: true });
  return box;
}

function caseList({ cases, unlisted = 0 }) {
  const list = element("div", "");
  const more = element("button", "more");
  const showMore = () => {
    const boxes = cases.slice(list.childElementCount, list.childElementCount + BATCH).map(caseBox);
    list.append(...boxes);
    more.textContent = `Show more (${cases.length - list.childElementCount} left)`;
    more.hidden = list.childElementCount === cases.length;
    return boxes[0];
  };
  showMore();
  // The keyboard goes on at the first new case, since the button moves away or goes.
  more.onclick = () => showMore().firstChild.focus();
  return element("details", "cases", element("summary", "", `Its ${cases.length + unlisted} cases, smallest first`), list, more,
    unlisted > 0 && element("p", "",
      element("small", "", `The page holds ${cases.length}. The JSON report lists the other ${unlisted}.`)));
}

async function fill(finding) {
  const port = finding.closest(".port");
  const details = (await detailsOf(port))[finding.id];
  const paragraph = (text) => text && element("p", "", text);
  const link = element("a", "", "Link to this finding");
  link.href = `#${finding.id}`;
  finding.append(element("div", "",
    details.rules.map(({ id, sentence }) =>
      element("p", "", element("b", "", port.querySelector(".name").textContent), " breaks ",
        element("code", "", id), ". ", sentence)),
    details.remarks.map(paragraph),
    element("h4", "", details.shrunk ? "Smallest input, shrunk from " : "Smallest case: ", element("code", "", details.smallest.id)),
    failureParts(details.smallest), details.observed?.map(paragraph), details.commands.map(commandBox),
    details.commandRemark && element("p", "", element("small", "", details.commandRemark)),
    details.cases && caseList(details), element("p", "", link)));
}

// The filter keeps the findings and rules that hold every word, also in the headings above them.
const filter = document.getElementById("_filter");
const wordsOf = (...nodes) => nodes.map((node) => node.textContent).join(" ").toLowerCase();
const searched = new Map([
  ...all(".port").map((port) => [port, wordsOf(port.querySelector(".name"))]),
  ...all(".finding").map((f) => [f, wordsOf(f, f.parentElement.querySelector("h3"), f.closest(".port").querySelector(".name"))]),
  ...all(".format .rule").map((rule) => [rule, wordsOf(...rule.children, rule.parentElement.querySelector(".name"))]),
]);

function applyFilter() {
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const holdsMatch = (node) => node.querySelector(":is(.finding, .rule):not([hidden])");
  for (const [node, text] of searched) node.hidden = !words.every((word) => text.includes(word));
  for (const node of all(".group, .format, .rules")) node.hidden = !holdsMatch(node);
  for (const port of all(".port")) port.hidden &&= !holdsMatch(port);
  document.getElementById("_matches").textContent =
    words.length ? `${all(".finding:not([hidden])").length} of ${counted(all(".finding").length, "finding")}` : "";
}

// The address of a gravity opens its first finding.
function openAddress(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  const finding = target.matches(".group") ? target.querySelector(".finding") : target.closest(".finding");
  if ((finding ?? target).closest("[hidden]")) {
    filter.value = "";
    applyFilter();
  }
  if (finding) finding.open = true;
  finding?.querySelector("summary").focus({ preventScroll: true });
  target.scrollIntoView();
}

for (const finding of all(".finding")) finding.addEventListener("toggle", () => fill(finding), { once: true });
for (const part of all("header, main")) keepWordsWhole(part);
filter.oninput = applyFilter;
filter.parentElement.hidden = false;
addEventListener("hashchange", () => openAddress(location.hash));
// A link to the present address changes nothing, and still has to open it.
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.hash === location.hash) setTimeout(openAddress, 0, location.hash);
});
openAddress(location.hash);
