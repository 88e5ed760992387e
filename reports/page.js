"use strict";
const form = document.getElementById("filter");
if (form) {
  const firstShown = 25;
  const { words, state, family, version, count } = form.elements;
  const more = document.getElementById("more");
  const findings = [...document.querySelectorAll(".finding")].map(element => ({
    element,
    text: element.textContent.toLowerCase(),
    states: element.dataset.state.split(" "),
    places: element.dataset.places.split("\n").map(place => place.split(":")),
  }));

  const allows = (control, value) => control.value === "" || control.value === value;
  const matches = finding =>
    finding.states.some(value => allows(state, value)) &&
    finding.places.some(place => allows(version, place[0]) && allows(family, place[1])) &&
    words.value.toLowerCase().split(/\s+/).every(word => finding.text.includes(word));

  const show = limit => {
    let matched = 0;
    for (const finding of findings) {
      finding.element.hidden = !matches(finding) || ++matched > limit;
    }
    count.value = `${matched} of ${findings.length}`;
    more.hidden = matched <= limit;
    more.textContent = `Show all ${matched}`;
  };

  form.addEventListener("input", () => show(firstShown));
  form.addEventListener("submit", event => event.preventDefault());
  form.addEventListener("reset", () => setTimeout(show, 0, firstShown));
  more.addEventListener("click", () => show(Infinity));
  addEventListener("beforeprint", () => show(Infinity));
  document.getElementById("matrix").addEventListener("click", event => {
    const cell = event.target.closest("[data-family]");
    if (cell) {
      [words.value, state.value, family.value, version.value] = ["", "", cell.dataset.family, cell.dataset.version];
      show(firstShown);
    }
  });
  form.hidden = false;
  show(firstShown);
}
