"use strict";

function showLanguage(tab) {
  const listings = tab.closest(".generated").querySelectorAll("pre");
  [...tab.parentNode.children].forEach((other, index) => {
    other.setAttribute("aria-pressed", other === tab);
    listings[index].hidden = other !== tab;
  });
}

// Marks all that shares a line's place. A Java line also scrolls to the next code that comes from it.
function choose(line) {
  const section = line.closest("section");
  const again = line.classList.contains("chosen");
  for (const part of section.querySelectorAll("[data-place]")) {
    part.classList.toggle("chosen", part.dataset.place === line.dataset.place);
  }
  const listing = section.querySelector(".generated pre:not([hidden])");
  const parts = listing.querySelectorAll(".chosen");
  if (line.closest(".java") && parts.length > 0) {
    const turn = again ? (Number(listing.dataset.turn ?? -1) + 1) % parts.length : 0;
    listing.dataset.turn = turn;
    listing.scrollTop = parts[turn].offsetTop - listing.clientHeight / 4;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".tabs button")) {
    showLanguage(target);
  } else if (target.matches("[data-place]")) {
    choose(target);
  }
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.matches("[data-place]")) {
    choose(target);
  }
});
