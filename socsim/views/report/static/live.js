// The live page: it sends what the user does to the server, and shows the parts that come back.
"use strict";

const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
const connected = new Promise((resolve) => socket.addEventListener("open", resolve));
const isPhone = matchMedia("(max-width: 900px)");
let unanswered = 0; // messages that the server has not yet handled
let awaitsSearch = false; // whose progress is then scrolled into view
let typingIn = null; // the field that holds text which has not been sent

async function send(message) {
  unanswered++;
  document.body.ariaBusy = "true";
  await connected;
  socket.send(JSON.stringify(message));
}

socket.onclose = () => {
  byId("offline").hidden = false;
  byId("panel").inert = byId("toolbar").inert = true;
};

socket.onmessage = (event) => {
  const { parts, answers, download } = JSON.parse(event.data);
  if (download) return save(download);
  if (answers) unanswered--;
  keepingFocus(() => showParts(parts));
  // An answer to an earlier message must not undo what the user has done since.
  if (!unanswered) showValues();
  document.body.ariaBusy = String(unanswered > 0 || byId("status").dataset.running === "true");
};

function showParts({ run_json, baseline_json, ...html }) {
  const verdictPx = html.report && byId("verdict").offsetHeight;
  for (const [id, text] of Object.entries(html)) patchPart(byId(id), text);
  // The verdict is shorter until its advice comes. The chart under it must not jump up and down meanwhile.
  if (verdictPx) byId("report").style.setProperty("--verdict-height", `${byId("advice") ? 0 : verdictPx}px`);
  if (html.found && awaitsSearch) byId("search-tab").scrollTop = byId("found").offsetTop - byId("search-tab").offsetTop - 40;
  awaitsSearch &&= unanswered > 0;
  if (run_json) showRun(JSON.parse(run_json));
  if (baseline_json) showBaseline(JSON.parse(baseline_json));
  if (run_json || baseline_json) fitTimeAxis();
  document.title = byId("report").querySelector("h1").firstChild.data;
}

/** If the element with the focus goes, the keyboard carries on from the nearest thing that stays. */
function keepingFocus(change) {
  const ancestors = [];
  for (let each = document.activeElement; each && each !== document.body; each = each.parentElement) ancestors.push(each);
  change();
  const nearest = ancestors.find((each) => each.isConnected);
  if (!nearest || nearest === document.activeElement) return;
  if (nearest !== ancestors[0]) nearest.tabIndex = -1;
  nearest.focus({ preventScroll: true });
}

function showValues() {
  for (const field of document.querySelectorAll("[data-setting]")) {
    const value = field.matches("select") ? field.querySelector("[selected]").value : field.defaultValue;
    if (field !== typingIn && field.value !== value) field.value = value;
  }
}

function save({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Shows one of the panel's tabs, or with null none. */
function showTab(chosen) {
  for (const tab of document.querySelectorAll(".tabs button")) {
    tab.setAttribute("aria-expanded", tab === chosen);
    byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-send]:not([aria-disabled])")) send(JSON.parse(target.dataset.send));
  // On a phone the panel covers the chart, so a second tap closes it.
  if (target.matches(".tabs button")) showTab(isPhone.matches && target.matches("[aria-expanded=true]") ? null : target);
});
document.addEventListener("input", ({ target }) => (typingIn = target));
document.addEventListener("focusout", () => (typingIn = null));
document.addEventListener("change", ({ target }) => {
  typingIn = null;
  if (target.dataset.setting) send({ do: "type", setting: target.dataset.setting, text: target.value });
});
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const message = { do: event.target.dataset.do };
  for (const input of event.target.querySelectorAll("input")) {
    message[input.name] = "list" in input.dataset ? [...(message[input.name] ?? []), input.value] : input.value;
  }
  awaitsSearch = byId("search-tab").contains(event.target);
  send(message);
});
document.addEventListener("keydown", (event) => {
  // While the user types, these keys belong to the text.
  if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z" || typingIn) return;
  event.preventDefault();
  send({ do: event.shiftKey ? "redo" : "undo" });
});

new ResizeObserver(() => document.documentElement.style.setProperty("--top-height", `${byId("top").offsetHeight}px`)).observe(byId("top"));
isPhone.onchange = () => showTab(isPhone.matches ? null : document.querySelector(".tabs button"));
isPhone.onchange();
