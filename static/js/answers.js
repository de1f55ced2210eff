// Pointing at an answer lights up its words in the text. At first, the most trusted one is lit.

const answers = [...document.querySelectorAll("[data-answer]")];

function light(shown) {
  for (const answer of answers) answer.classList.toggle("is-shown", answer === shown);
  for (const piece of document.querySelectorAll("[data-in]")) {
    piece.classList.toggle("is-shown", piece.dataset.in.split(" ").includes(shown.dataset.answer));
  }
}

for (const answer of answers) {
  for (const type of ["pointerenter", "focus"]) answer.addEventListener(type, () => light(answer));
}
if (answers.length) light(answers[0]);
