"use strict";

const PNG_WIDTH = 1500;

function png(image) {
  const canvas = document.createElement("canvas");
  canvas.width = PNG_WIDTH;
  canvas.height = Math.round((PNG_WIDTH * image.naturalHeight) / image.naturalWidth);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

const addresses = {
  svg: (figure) => figure.querySelector("img").src,
  png: (figure) => png(figure.querySelector("img")),
  csv: (figure) => `data:text/csv;base64,${figure.dataset.csv}`,
};

for (const button of document.querySelectorAll("[data-save]")) {
  button.onclick = () => {
    const figure = button.closest("figure"), kind = button.dataset.save;
    const link = document.createElement("a");
    link.href = addresses[kind](figure);
    link.download = `${figure.dataset.name}.${kind}`;
    link.click();
  };
}

document.querySelector("#pair")?.addEventListener("change", ({ target }) => {
  document.querySelectorAll(".pair").forEach((pair, number) => (pair.hidden = number !== target.selectedIndex));
});
